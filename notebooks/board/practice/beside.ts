import { computed, effect, signal } from "@preact/signals-core";
import { live, provenanceBadge } from "../../../workbench/shell/cells.ts";
import { type Content, html } from "../../../reports/html.ts";
import type * as LiveFit from "../../../workbench/shell/live-fit.ts";
import { otherProfiles } from "../../../workbench/shell/study.ts";
import type { Profile } from "../../../calibration/profile/profile.ts";
import { given, select } from "../../../workbench/shell/inputs.ts";
import { reenact } from "./drills.ts";
import type { MeasuredShot } from "./ghosts.ts";
import { companion, earlierProfile } from "./play.ts";

/** More than this makes a menu slow to open and hopeless to search. */
const MOST_LISTED = 500;

/** A profile goes by its name, since the list is read afresh when another tab changes it. */
export const ghostChoice = signal<"nothing" | "earlier" | "measured" | `profile ${string}`>("nothing");
const fit = signal<typeof LiveFit | null>(null);

const measuredShots = computed((): MeasuredShot[] | null => {
  const result = fit.value?.fitResult.value;
  if (!result) return null;
  return result.rows.flatMap(({ row, launch }) =>
    launch ? [{ row, launch, constants: result.engine }] : [],
  );
});

const keyOf = ({ name }: Profile): `profile ${string}` => `profile ${name}`;

async function choose(key: typeof ghostChoice.value): Promise<void> {
  ghostChoice.value = key;
  // Importing it starts a fit, which most visitors to the board do not need.
  if (key === "measured") fit.value = await import("../../../workbench/shell/live-fit.ts");
}

effect(() => {
  const key = ghostChoice.value;
  if (key === "measured") return void (companion.value = null);
  const profile =
    key === "earlier" ? earlierProfile.value : otherProfiles.value.find((each) => keyOf(each) === key);
  companion.value = profile ? { profile } : null;
});

/** Chooses the ghost: the same stroke under another profile, or one of the user's measured shots. */
export function besideChooser(): Content {
  const kinds = live(() => {
    const profiles = otherProfiles.value.map(
      (profile) => [keyOf(profile), `The same shot under “${profile.name}”`] as const,
    );
    return select(given<typeof ghostChoice.value>(ghostChoice.value, choose), "Ghost", [
      ["nothing", "None"],
      ...(earlierProfile.value ? [["earlier", "The same shot before the constants changed"] as const] : []),
      ...profiles,
      ["measured", "A measured shot"],
    ]);
  });
  const details = live(() => {
    if (ghostChoice.value === "nothing") return null;
    if (ghostChoice.value === "measured") return shotChooser();
    return note(
      html`<span
        >Shoot, or replay the last shot. Each other <a href="studies.html">study</a>’s profile can be a
        ghost.</span
      >`,
    );
  });
  return [kinds, details];
}

function note(content: Content): Element {
  return html`<p class="small">${content}</p>`;
}

function shotChooser(): Content {
  const shots = measuredShots.value;
  const toCalibrate = html`<a href="calibrate.html">Calibrate</a>`;
  if (shots === null) {
    const isFitting = fit.value?.fitJob.progress.value !== null;
    return note(
      isFitting ? "Fitting your sheets…" : ["Your sheets cannot be fitted. ", toCalibrate, " says why."],
    );
  }
  if (shots.length === 0) return note(["Your sheets hold no shot. Add some in ", toCalibrate, "."]);
  const chosen = companion.value && "shot" in companion.value ? companion.value.shot : null;
  const options = shots.slice(0, MOST_LISTED).map(({ row }) => [row.id, row.id] as const);
  const pick = (id: string | null): void => {
    const shot = shots.find(({ row }) => row.id === id);
    if (shot) reenact(shot);
    else companion.value = null;
  };
  return [
    select(given(chosen?.row.id ?? null, pick), "Measured shot", [[null, "Choose a row"], ...options]),
    shots.length > MOST_LISTED ? note(`These are the first ${MOST_LISTED} shots.`) : null,
    chosen &&
      note([
        provenanceBadge(chosen.row.provenance),
        " Shoot to compare. The ghost flies the launch fitted to this row, and ◆ marks its range. ",
        chosen.row.measured.force
          ? "The engine plays the row’s force."
          : "The row has no force, so the engine plays the one that matches its speed.",
      ]),
  ];
}
