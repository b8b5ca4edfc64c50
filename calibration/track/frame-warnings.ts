import { countOf } from "../../engine/words.ts";
import { droppedFrames, insertedFrames } from "./bad-frames.ts";
import type { Path } from "./path.ts";
import { warning, type Sample, type TrackSettings, type TrackWarning } from "./track.ts";

/** Of the bad frames among `flown`. `places` names samples by their lines. */
export function frameWarnings(
  path: Path,
  flown: ReadonlySet<Sample>,
  { mend }: TrackSettings,
  places: (samples: readonly Sample[]) => string,
): TrackWarning[] {
  const report = (
    code: string,
    samples: Iterable<Sample>,
    fault: string,
    ifMended: string,
    ifNot: string,
  ): TrackWarning[] => {
    const found = [...samples].filter((sample) => flown.has(sample));
    if (found.length === 0) return [];
    const message = `${fault} ${places(found)}. ${mend ? ifMended : ifNot}`;
    return [
      mend
        ? warning("note", code, message)
        : warning("doubt", code, message, [{ label: "Mend the frames", settings: { mend: true } }]),
    ];
  };
  const having = (flaw: Sample["flaw"]): Sample[] => path.samples.filter((sample) => sample.flaw === flaw);
  const inserted = [...insertedFrames(path)].filter((sample) => flown.has(sample)).length;
  const late =
    inserted > 0 ? `, but ${countOf(inserted, "frame")} slipped in, so later times are too late` : "";
  return [
    ...report(
      "swapped-frames",
      having("swapped"),
      "Frames look swapped at",
      "They are put back in order.",
      "They are left out.",
    ),
    ...report(
      "repeated-frames",
      having("repeated"),
      "The frame before is repeated at",
      "Repeats are taken out.",
      `Repeats are left out${late}.`,
    ),
    ...report(
      "dropped-frames",
      droppedFrames(path).keys(),
      "The video seems to have lost a frame before",
      "Later times are put on.",
      "Later times are then too early.",
    ),
  ];
}
