import { batch, computed, effect } from "@preact/signals-core";
import { trackHeaders } from "../../../calibration/track/read-track.ts";
import { LENGTH_UNITS } from "../../../calibration/track/track.ts";
import type { Content } from "../../../reports/html.ts";
import { disclosure } from "../../../workbench/shell/cells.ts";
import {
  button,
  buttons,
  controls,
  linked,
  numberInput,
  select,
  type State,
} from "../../../workbench/shell/inputs.ts";
import { notify } from "../../../workbench/shell/notify.ts";
import { WINK_CHOICES } from "../findings.ts";
import { isSame } from "../media.ts";
import { chosen, chosenSettings, correctChosen, items, rulerScale } from "./analyses.ts";
import { changeEntry, withSettings, type Entry, type Settings } from "./entries.ts";

export function setting<Key extends keyof Settings>(key: Key): State<Settings[Key]> {
  return linked(
    () => chosenSettings.value[key],
    (value) => correctChosen({ [key]: value }),
  );
}

/** A setting that may be left unsaid, so that the track speaks for itself. */
function menu<Key extends keyof Settings>(
  key: Key,
  label: string,
  choices: readonly (readonly [Settings[Key], string])[],
  unsaid = "Automatic",
): HTMLElement {
  return select<Settings[Key] | undefined>(setting(key), label, [[undefined, unsaid], ...choices]);
}

const text = computed(() => chosen.value?.entry.text);

const columns = computed(() => {
  try {
    return trackHeaders(text.value ?? "", "").map(
      (header, index) => [String(index + 1), `${index + 1}: ${header || "no header"}`] as const,
    );
  } catch {
    return [];
  }
});

function columnMenu(
  key: "time" | "frame" | "x" | "y" | "attitude",
  label: string,
  unsaid = "Automatic",
): Element {
  return select(setting(key), label, () => [[undefined, unsaid], ...columns.value]);
}

const yesOrNo = (yes: string, no: string): [boolean, string][] => [
  [true, yes],
  [false, no],
];

const TILTS = [0, 0.25, 0.5, 0.75, 1].map(
  (tilt) => [tilt, tilt === 0 ? "Squop-style" : tilt === 1 ? "Pot-style" : String(tilt)] as const,
);

/** How `source` is read, for a track of the same sort. Another clip or photograph has a frame rate of its own. */
function readingLike(source: Entry, { clicks, settings }: Entry): Entry["settings"] {
  if ((clicks === undefined) !== (source.clicks === undefined)) return settings;
  const hasOwnRate =
    clicks &&
    !isSame(clicks.media, source.clicks?.media) &&
    (settings.fps ?? clicks.media.rate) !== undefined;
  if (!hasOwnRate) return { ...source.settings, fps: source.settings.fps ?? settings.fps };
  const { fromGravity } = source.settings.fromGravity === "fps" ? settings : source.settings;
  return { ...source.settings, fps: settings.fps, fromGravity };
}

/** Cuts, counted turns and time limits belong to one shot, and so are not copied. */
function applyToAll(): void {
  const source = chosen.value?.entry;
  if (source === undefined) return;
  const { wink, tilt, unmarked, flat } = chosenSettings.value;
  // What is left automatic here must not erase what the user said of another track.
  const said = Object.entries({ wink, tilt, unmarked, flat }).filter(([, value]) => value !== undefined);
  for (const { entry, track } of items.value) {
    const change = { ...readingLike(source, entry), ...Object.fromEntries(said) };
    changeEntry(entry.file, (old) => withSettings({ ...old, settings: {} }, track, change));
  }
  const hasClicks = items.value.some(({ entry }) => entry.clicks);
  notify(
    `Every track now has these settings.${hasClicks ? " Each clip keeps its own frame rate and ruler." : ""}`,
  );
}

/** Every guess about the chosen track, open to correction. */
export function corrections(): Content {
  const columnMenus = disclosure(
    "Columns",
    controls(
      columnMenu("time", "Time column"),
      columnMenu("frame", "Frame column"),
      columnMenu("x", "x column"),
      columnMenu("y", "y column"),
      columnMenu("attitude", "Attitude column (not Tracker’s θ)", "None"),
      menu("attitudeUnit", "Attitude unit", [
        ["deg", "Degrees"],
        ["rad", "Radians"],
      ]),
    ),
  );
  const forFiles = [
    menu(
      "unit",
      "Unit",
      LENGTH_UNITS.map((unit) => [unit, unit] as const),
    ),
    menu("yDown", "y grows", yesOrNo("Downwards", "Upwards")),
    menu("rim", "Two tracks are", [[true, "The ends of one rim"]], "Separate"),
  ];
  const scale = numberInput(setting("scale"), {
    label: "Scale (pixels a metre)",
    min: 1e-6,
    placeholder: "automatic",
  });
  effect(() => {
    const clicks = chosen.value?.entry.clicks;
    for (const element of [columnMenus, ...forFiles]) element.hidden = clicks !== undefined;
    scale.hidden = clicks !== undefined && rulerScale(clicks) !== undefined;
  });
  return [
    controls(
      select(setting("wink"), "Wink", WINK_CHOICES),
      menu("tilt", "Tilt", TILTS),
      numberInput(setting("fps"), {
        label: "Frame rate (a second)",
        min: 0.01,
        placeholder: "from the file",
      }),
      scale,
      menu(
        "fromGravity",
        "Gravity gives",
        [
          ["scale", "The scale, if none is set"],
          ["fps", "The frame rate, if none is set"],
        ],
        "A check",
      ),
      forFiles,
    ),
    disclosure(
      "Spin, landing and frames",
      controls(
        menu("unmarked", "The rim’s ends", yesOrNo("Look alike", "Are told apart")),
        numberInput(setting("halfTurns"), {
          label: "Half turns counted",
          min: 0,
          max: 1000,
          placeholder: "not counted",
        }),
        menu("flat", "First landing", yesOrNo("Flat", "Not flat")),
        menu("mend", "Swapped or repeated frames", [[true, "Put right"]], "Left out"),
        numberInput(setting("from"), { label: "From (time or frame)", placeholder: "the start" }),
        numberInput(setting("to"), { label: "To (time or frame)", placeholder: "the end" }),
      ),
    ),
    columnMenus,
    buttons(
      button("Use these settings for every track", () => batch(applyToAll), {
        disabled: () => items.value.length < 2,
      }),
    ),
  ];
}
