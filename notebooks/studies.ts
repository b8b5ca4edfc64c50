import { computed, signal } from "@preact/signals-core";
import { parseProfile } from "../calibration/profile/parse.ts";
import { priorProfile, PROFILE_FORMAT, type Profile } from "../calibration/profile/profile.ts";
import type { DayFit } from "../calibration/study/fit-study.ts";
import { DEFAULT_STUDY, type StudyEntry } from "../calibration/study/store.ts";
import {
  checkStudySize,
  newStudy,
  parseStudy,
  serialiseStudy,
  studyFileName,
  type Study,
} from "../calibration/study/study.ts";
import { EQUIPMENT_SPECS, FITTED_NAMES, type FittedName } from "../engine/constants.ts";
import { countOf, listOf } from "../engine/words.ts";
import { byDateFigure, isMeasured } from "../reports/figures/diagnostics/by-date.ts";
import { dataTable, html, type Content } from "../reports/html.ts";
import { titleOf } from "../calibration/display.ts";
import { callout, disclosure, live, section } from "../workbench/shell/cells.ts";
import { figureCell } from "../workbench/shell/figure-cell.ts";
import { download, fileButton } from "../workbench/shell/files.ts";
import { disagreements } from "../workbench/shell/fit-cells.ts";
import { historyTable } from "../workbench/shell/history-cells.ts";
import { button, buttons, checkbox, controls, linked, select } from "../workbench/shell/inputs.ts";
import { liveJob, progressBar } from "../workbench/shell/job.ts";
import { fitResult, studyInputs } from "../workbench/shell/live-fit.ts";
import { studyPool } from "../workbench/shell/scoring.ts";
import { confirmed } from "../workbench/shell/notify.ts";
import { notebook } from "../workbench/shell/page.ts";
import { isServed } from "../workbench/shell/stores/start.ts";
import {
  createStudy,
  place,
  profile,
  set,
  setArchived,
  shownStudy,
  studies,
  study,
  studyId,
  switchTo,
} from "../workbench/shell/study.ts";
import "./constants/constants.css";

/** Null if the user thinks better of it. */
async function askName(
  title: string,
  action: string,
  initial: string,
  more: Content = null,
): Promise<string | null> {
  const input = html<HTMLInputElement>`<input
    type="text"
    required
    pattern=".*[^ ].*"
    maxlength="60"
    size="32"
    value=${initial}
  />`;
  const agreed = await confirmed(
    title,
    [html`<label class="control"><span>Name</span>${input}</label>`, more],
    action,
  );
  return agreed ? input.value.trim() : null;
}

async function start(): Promise<void> {
  const sameSet = signal(false);
  const more = [
    checkbox(sameSet, `Use the same winks, pot and mat size as “${study.value.name}”`),
    html`<p class="small">It starts with no sheets, and with none of another mat’s fitted constants.</p>`,
  ];
  const name = await askName("Start a study for another mat", "Start", "", more);
  if (name === null) return;
  const priors = priorProfile(name);
  const equipment = Object.entries(profile.value.constants).filter(
    ([constant]) => sameSet.value && constant in EQUIPMENT_SPECS,
  );
  const first: Profile = { ...priors, constants: { ...priors.constants, ...Object.fromEntries(equipment) } };
  switchTo(await createStudy(newStudy(name, first)), "calibrate.html");
}

async function rename(): Promise<void> {
  const old = study.value.name;
  const name = await askName("Rename this study", "Rename", old);
  if (name !== null) set(`renaming “${old}” to “${name}”`, [[["name"], name]]);
}

/** A profile on its own opens as a study with no sheets. */
async function studyIn(file: File): Promise<Study> {
  checkStudySize(file.size, file.name);
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (!(await file.slice(0, 60).text()).includes(PROFILE_FORMAT)) return parseStudy(bytes, file.name);
  const alone = parseProfile(bytes, file.name);
  return newStudy(alone.name, alone);
}

async function open([file]: File[]): Promise<void> {
  switchTo(await createStudy(await studyIn(file!)));
}

function save(): void {
  download(studyFileName(study.value), serialiseStudy(shownStudy()), "application/json");
}

function holdings({ id, sheets, profile: stored }: StudyEntry): string {
  if (stored === null) return "It cannot be read. Open it to see why.";
  const count =
    id === studyId
      ? study.value.sheets.filter(({ removed, example }) => !removed && !example).length
      : sheets;
  const files = (id === studyId ? profile.value : stored).fittedFrom.map(({ file }) => file);
  return `${countOf(count, "sheet")}. ${files.length === 0 ? "No fit written yet" : `Constants fitted to ${listOf(files, 2)}`}.`;
}

function studyTable(label: string, entries: readonly StudyEntry[]): Content {
  const rows = entries.map((entry) => {
    const { id, name, archived } = entry;
    const act = (verb: string, action: () => unknown): Content =>
      button(verb, action, { look: "quiet", name: `${verb} ${name}` });
    const actions =
      id === studyId
        ? html`<small>Open now</small>`
        : html`<span class="actions"
            >${[
              act("Open", () => switchTo(id)),
              id === DEFAULT_STUDY || entry.profile === null
                ? null
                : act(archived ? "Unarchive" : "Archive", () => setArchived(id, !archived)),
            ]}</span
          >`;
    return [name, html`<small>${holdings(entry)}</small>`, actions];
  });
  return dataTable(label, ["Study", "Holds", "Actions"], rows);
}

function studyList(): Content {
  const archived = studies.value.filter((entry) => entry.archived && entry.id !== studyId);
  return [
    studyTable(
      "Studies",
      studies.value.filter((entry) => !archived.includes(entry)),
    ),
    archived.length === 0
      ? null
      : disclosure(`Archived (${archived.length})`, studyTable("Archived studies", archived)),
  ];
}

const days = liveJob(
  () => studyInputs.value,
  (inputs, { signal }): Promise<DayFit[]> => studyPool.run("fitDays", inputs, { signal }),
);

const asked = signal<FittedName | null>(null);
const measured = computed(() =>
  FITTED_NAMES.filter((name) => days.result.value?.some(({ constants }) => isMeasured(constants[name]))),
);
const drawn = computed(
  () => measured.value.find((name) => name === asked.value) ?? measured.value[0] ?? "feltStiffness",
);

function term(): Content {
  const constant = linked(
    () => drawn.value,
    (name) => (asked.value = name),
  );
  const choice = controls(
    select(constant, "Constant", () => measured.value.map((name) => [name, titleOf(name)] as const)),
  );
  const hasDays = computed(() => measured.value.length > 0);
  return [
    live(() => (hasDays.value ? choice : null)),
    live(() => {
      if (days.problem.value !== null) return callout("problem", days.problem.value);
      const none = html`<span
        >Add sheets in <a href="calibrate.html">Calibrate</a>, and give each the day on which it was measured.
        For tallies, <a href="start.html">Start</a> draws your progress.</span
      >`;
      return days.result.value && !hasDays.value ? callout("note", none, "No dated sheets to fit yet") : null;
    }),
    figureCell(() =>
      days.result.value && hasDays.value
        ? byDateFigure(days.result.value, drawn.value, fitResult.value?.constants[drawn.value])
        : null,
    ),
    live(disagreements),
    progressBar(days, "Fitting each day"),
  ];
}

const keeping = isServed
  ? html`<p class="small">
      They are plain files in <code>${place}</code>: copy that folder to back them up. The commands play by
      the first study’s profile.
    </p>`
  : html`<p class="small">
      They are kept in this browser, and go if its site data are cleared. Download a study to back it up.
    </p>`;

notebook(
  {
    page: "studies",
    lead: "A study holds one mat’s sheets, tracks, options, constants and history. They switch together, so two mats never mix.",
  },
  section(
    "Your studies",
    live(studyList),
    buttons(
      button("Start a study…", start, { look: "primary" }),
      button("Rename…", rename),
      fileButton({ label: "Open a file…", accept: ".json", onFiles: open }),
    ),
    keeping,
  ),
  section(
    "Has the mat changed?",
    html`<p>
      A study pools its sheets, which is right only if the mat and the hand stayed the same from day to day.
    </p>`,
    term(),
  ),
  section(
    "Hand it over",
    html`<p>
      One file holds this study’s sheets with all their columns, its tracks and options, its profile and its
      seed. A co-author who opens it here gets the same numbers. So does this command:
    </p>`,
    live(
      () =>
        html`<pre class="command"><code>npx winkbench fit --study ${studyFileName(study.value)}</code></pre>`,
    ),
    buttons(button("Download study", save)),
  ),
  section(
    "History",
    html`<p>Any step can be undone or redone on its own. One that would overwrite later work is refused.</p>`,
    historyTable(),
  ),
);
