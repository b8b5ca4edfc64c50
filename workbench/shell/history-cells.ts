/** Writing the profile, and undoing or redoing any step. Each says what it will do before it does it. */
import { computed, type ReadonlySignal } from "@preact/signals-core";
import { compareProfiles } from "../../calibration/profile/compare.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import { profileIn } from "../../calibration/study/history.ts";
import { isSame, type Step, type ValueChange } from "../../calibration/study/study.ts";
import type { Provenance } from "../../engine/provenance.ts";
import { capitalised } from "../../engine/words.ts";
import { dataTable, html, type Content } from "../../reports/html.ts";
import { callout, live, provenanceBadge } from "./cells.ts";
import { button, pager } from "./inputs.ts";
import { confirmed, notify } from "./notify.ts";
import { TAB } from "./stores/start.ts";
import { commit, profileFile, study } from "./study.ts";

const STEPS_A_PAGE = 10;
const TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** What differs between two profiles, side by side. */
export function profileChanges(before: Profile, after: Profile, titles = ["Old", "New"]): Element {
  const changes = compareProfiles(before, after).filter(({ changed }) => changed);
  if (changes.length === 0) return html`<p>Every constant is the same.</p>`;
  const side = (value: string, label: string): Content => [
    html`<span class="number">${value}</span>`,
    " ",
    label === "" ? null : provenanceBadge(label as Provenance),
  ];
  return dataTable(
    titles.join(" against "),
    ["Constant", ...titles, "Change"],
    changes.map((row) => [
      row.title,
      side(row.before, row.labelBefore),
      side(row.after, row.labelAfter),
      row.shift,
    ]),
  );
}

/** A box that must be ticked before its dialog can be confirmed. */
export function consent(label: string): Element {
  return html`<label class="check"><input type="checkbox" required />${label}</label>`;
}

interface Write {
  /** Completes "Write … to the study?" */
  readonly what: string;
  /** Completes "Undo …". */
  readonly says: string;
  readonly warnings?: Content;
}

/** Shows old against new, and writes if the user agrees. It is refused if the profile is no longer `before`. */
export async function writeProfile(
  before: Profile,
  after: Profile,
  { what, says, warnings = null }: Write,
): Promise<boolean> {
  const { name } = study.value;
  const where = html`<p class="small">
    The profile of “${name}” is kept in ${profileFile.value}. You can undo this.
  </p>`;
  if (
    !(await confirmed(
      `Write ${what} to “${name}”?`,
      [profileChanges(before, after), warnings, where],
      "Write",
    ))
  )
    return false;
  await commit({ type: "write", says, before, after });
  notify(`Written. In “${name}”, every notebook and the board now play by the new constants.`);
  return true;
}

function whenAndWhere({ at, by }: Step): string {
  const where =
    by === TAB
      ? "in this tab"
      : by === "outside"
        ? "by a command, an editor or an earlier winkbench"
        : "in another tab";
  return Number.isNaN(Date.parse(at)) ? where : `${TIME.format(new Date(at))}, ${where}`;
}

/** The step is named by its id, so that one made while the dialog is open cannot be undone in its place. */
async function turn(step: Step): Promise<void> {
  const [type, verb] = step.undone ? (["redo", "Redo"] as const) : (["undo", "Undo"] as const);
  if (step.topic !== "profile") return commit({ type, step: step.id });
  const { name, profile, history } = study.value;
  const { before, after } = step.changes[0] as ValueChange;
  const followsOwn =
    !step.undone &&
    step.by !== TAB &&
    history.some(({ topic, by, undone }) => topic === "profile" && by === TAB && !undone);
  const content = [
    html`<p>This ${step.undone ? "redoes" : "undoes"} ${step.says} (${whenAndWhere(step)}).</p>`,
    followsOwn
      ? callout(
          "warning",
          [
            html`<p>It came after this tab’s own write, which can only be undone once this one is.</p>`,
            consent("Undo the other write"),
          ],
          "This is not the write that you made here",
        )
      : null,
    profileChanges(profile, profileIn(step.undone ? after : before), ["Now", "After"]),
    html`<p class="small">You can ${step.undone ? "undo" : "redo"} it.</p>`,
  ];
  if (!(await confirmed(`${verb} this write to “${name}”?`, content, verb))) return;
  await commit({ type, step: step.id });
  notify(
    step.undone
      ? `Redone. “${name}” has the later constants again.`
      : `Undone. “${name}” has the earlier constants again.`,
  );
}

function lastStep(undone: boolean, counts: (step: Step) => boolean): ReadonlySignal<Step | undefined> {
  return computed(() => study.value.history.findLast((step) => step.undone === undone && counts(step)));
}

function turnButton(label: string, step: ReadonlySignal<Step | undefined>, look?: "quiet"): Element {
  return button(label, () => step.value && turn(step.value), {
    look,
    disabled: () => step.value === undefined,
  });
}

export function undoWriteButtons(): Content {
  const isWrite = ({ topic }: Step): boolean => topic === "profile";
  // A write can be redone only while nothing has been written since it was undone.
  const redoable = (step: Step): boolean =>
    isWrite(step) && isSame(profileIn((step.changes[0] as ValueChange).before), study.value.profile);
  return [
    turnButton("Undo last write", lastStep(false, isWrite)),
    turnButton("Redo write", lastStep(true, redoable)),
  ];
}

/** These reach only this tab's own changes to the sheets. The study's history reaches the rest. */
export function undoEditButtons(): Element {
  const isOwn = ({ topic, by }: Step): boolean => topic === "sheets" && by === TAB;
  const line = (label: string, step: ReadonlySignal<Step | undefined>, otherwise: string): Element =>
    html`<div>
      ${turnButton(label, step, "quiet")}${live(() => html`<span>${capitalised(step.value?.says ?? otherwise)}</span>`)}
    </div>`;
  return html`<div class="undo-lines small">
    ${line("Undo edit", lastStep(false, isOwn), "nothing to undo")}${line("Redo edit", lastStep(true, isOwn), "nothing to redo")}
  </div>`;
}

/** Every step from every tab, latest first. */
export function historyTable(): Content {
  const steps = computed(() => study.value.history);
  const pages = pager(() => Math.ceil(steps.value.length / STEPS_A_PAGE), "steps");
  const table = live(() => {
    if (steps.value.length === 0) return html`<p class="small">Nothing has been done in this study yet.</p>`;
    const first = pages.page.value * STEPS_A_PAGE;
    const rows = steps.value
      .toReversed()
      .slice(first, first + STEPS_A_PAGE)
      .map((step) => {
        const verb = step.undone ? "Redo" : "Undo";
        return [
          step.undone ? html`<s>${capitalised(step.says)}</s>` : capitalised(step.says),
          html`<small>${capitalised(whenAndWhere(step))}</small>`,
          button(verb, () => turn(step), { look: "quiet", name: `${verb} ${step.says}` }),
        ];
      });
    return dataTable("History", ["Step", "Made", "Action"], rows);
  });
  return [table, pages.element];
}
