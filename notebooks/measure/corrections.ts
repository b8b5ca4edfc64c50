import { batch, computed, effect } from "@preact/signals-core";
import { trackHeaders } from "../../calibration/track/read-track.ts";
import { LENGTH_UNITS } from "../../calibration/track/track.ts";
import { disclosure, type Content } from "../../workbench/shell/cells.ts";
import { button, buttons, controls, type State } from "../../workbench/shell/inputs.ts";
import { notify } from "../../workbench/shell/notify.ts";
import { chosen, chosenSettings, correctChosen, items } from "./analyses.ts";
import { changeEntry, withSettings, type Settings } from "./entries.ts";
import { optionalMenu, optionalNumber } from "./fields.ts";

export function setting<Key extends keyof Settings>(key: Key): State<Settings[Key]> {
  return {
    get value() {
      return chosenSettings.value[key];
    },
    set value(value) {
      correctChosen({ [key]: value });
    },
  };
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

const yesOrNo = (yes: string, no: string) => (): [boolean, string][] => [
  [true, yes],
  [false, no],
];

const TILTS = [0, 0.25, 0.5, 0.75, 1].map(
  (tilt) => [tilt, tilt === 0 ? "Squop-style" : tilt === 1 ? "Pot-style" : String(tilt)] as const,
);

/** Cuts, counted turns and time limits belong to one shot, and so are not copied. Nor is a file's reading copied to clicks. */
function applyToAll(): void {
  const source = chosen.value?.entry;
  const { wink, tilt, unmarked, flat } = chosenSettings.value;
  for (const { entry, track } of items.value) {
    const alike = (entry.clicks === undefined) === (source?.clicks === undefined);
    changeEntry(entry.file, (old) => {
      const read = alike ? withSettings({ ...old, settings: {} }, track, source?.settings ?? {}) : old;
      return withSettings(read, track, { wink, tilt, unmarked, flat });
    });
  }
  notify("Every track now has these settings.");
}

/** Every guess about the chosen track, open to correction. */
export function corrections(): Content {
  const columnMenus = disclosure(
    "Columns",
    controls(
      optionalMenu(setting("time"), "Time column", () => columns.value),
      optionalMenu(setting("frame"), "Frame column", () => columns.value),
      optionalMenu(setting("x"), "x column", () => columns.value),
      optionalMenu(setting("y"), "y column", () => columns.value),
      optionalMenu(setting("attitude"), "Attitude column (not Tracker’s θ)", () => columns.value, "None"),
      optionalMenu(
        setting("attitudeUnit"),
        "Attitude unit",
        () =>
          [
            ["deg", "Degrees"],
            ["rad", "Radians"],
          ] as const,
      ),
    ),
  );
  const forFiles = [
    optionalMenu(setting("unit"), "Unit", () => LENGTH_UNITS.map((unit) => [unit, unit] as const)),
    optionalMenu(setting("yDown"), "y grows", yesOrNo("Downwards", "Upwards")),
    optionalMenu(setting("rim"), "Two tracks are", () => [[true, "The ends of one rim"]], "Separate"),
  ];
  effect(() => [columnMenus, ...forFiles].forEach((element) => (element.hidden = text.value === undefined)));
  return [
    controls(
      optionalMenu(
        setting("wink"),
        "Wink",
        () =>
          [
            ["large", "Large"],
            ["small", "Small"],
          ] as const,
      ),
      optionalMenu(setting("tilt"), "Tilt", () => TILTS),
      optionalNumber(setting("fps"), "Frame rate (a second)", 0.01),
      optionalNumber(setting("scale"), "Scale (pixels a metre)", 1e-6, "automatic"),
      forFiles,
    ),
    disclosure(
      "Spin, landing and frames",
      controls(
        optionalMenu(setting("unmarked"), "The rim’s ends", yesOrNo("Look alike", "Are told apart")),
        optionalNumber(setting("halfTurns"), "Half turns counted", 0, "not counted"),
        optionalMenu(setting("flat"), "First landing", yesOrNo("Flat", "Not flat")),
        optionalMenu(setting("mend"), "Swapped or repeated frames", () => [[true, "Put right"]], "Left out"),
        optionalNumber(setting("from"), "From (time or frame)", -1e9, "the start"),
        optionalNumber(setting("to"), "To (time or frame)", -1e9, "the end"),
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
