/** Every way to bring a sheet into the study. None of them loses what is there. */
import { signal } from "@preact/signals-core";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { writeSheet } from "../../calibration/sheet/write-sheet.ts";
import { openSheet } from "../../calibration/study/sheet-text.ts";
import { dateInName, hasOwnSheets, newStudy, type StudySheet } from "../../calibration/study/study.ts";
import { synthesise } from "../../calibration/synth/synth.ts";
import { checkFileSize } from "../../calibration/text/limits.ts";
import { listOf } from "../../engine/words.ts";
import { html, type Content } from "../../reports/html.ts";
import { live } from "../../workbench/shell/cells.ts";
import { dropZone } from "../../workbench/shell/files.ts";
import { button, buttons, radio } from "../../workbench/shell/inputs.ts";
import { SHEET_TYPES, uploadedSheet } from "../../workbench/shell/live-fit.ts";
import { attempt, confirmed, notify } from "../../workbench/shell/notify.ts";
import {
  BUNDLED,
  createStudy,
  dayOf,
  editAdding,
  editedExamples,
  newSheet,
  sheets,
  study,
  switchTo,
} from "../../workbench/shell/study.ts";

const BLANK_HEADER = "id,wink,tilt,force_N,elevation_deg,range_mm,flight_time_ms,rotation_deg\n";
const TALLY_HEADER = "target,wink,distance_cm,attempts,successes\n";
const STOP_HEADER = "wink,tilt,distance_cm,rest_cm,sideways_cm\n";

type Incoming = StudySheet & { readonly replaces?: string };

/** False if the user would rather stay with an example that they have typed in. */
export async function mayLeaveExample(): Promise<boolean> {
  const edited = editedExamples().map(({ file }) => file);
  const explanation = html`<p>
    You have typed in ${listOf(edited)}. An example’s invented rows are never fitted with your own, so it will
    be set aside, typing and all. You can bring it back or download it under Removed sheets.
  </p>`;
  return edited.length === 0 || confirmed("Set your edited example aside?", explanation, "Set it aside");
}

async function add(incoming: readonly Incoming[]): Promise<boolean> {
  if (incoming.length === 0 || !(await mayLeaveExample())) return false;
  editAdding({ type: "add-sheets", sheets: [...incoming], undoable: true });
  return true;
}

/** Null for a sheet that the study already has, or if the user thinks better of it. */
async function settleName(sheet: StudySheet): Promise<Incoming | null> {
  const own = sheets.value.filter(({ example }) => !example);
  const twin = own.find(({ text }) => text === sheet.text);
  if (twin !== undefined) {
    notify(
      `${sheet.file} is already in “${study.value.name}”${twin.file === sheet.file ? "" : `, as ${twin.file}`}.`,
    );
    return null;
  }
  const namesake = own.find(({ file }) => file === sheet.file);
  if (namesake === undefined) return sheet;
  const choice = signal<"both" | "replace">("both");
  const question = [
    html`<p>
      Its cells differ from this file’s. A sheet that is replaced keeps any edits, under Removed sheets.
    </p>`,
    radio(choice, "This file holds", {
      both: "Other measurements: keep both",
      replace: "A corrected copy: replace the sheet",
    }),
  ];
  if (!(await confirmed(`“${study.value.name}” already has a ${sheet.file}`, question, "Add it")))
    return null;
  return choice.value === "both" ? sheet : { ...sheet, date: namesake.date, replaces: namesake.id };
}

async function addFiles(files: File[]): Promise<void> {
  const incoming: Incoming[] = [];
  for (const upload of files) {
    await attempt(async () => {
      const { file, text, ...facts } = await uploadedSheet(upload);
      const date = dateInName(file) ?? dayOf(new Date(upload.lastModified));
      const settled = await settleName(newSheet(file, text, { ...facts, date }));
      if (settled !== null) incoming.push(settled);
    });
  }
  await add(incoming);
}

function addPasted(text: string): Promise<boolean> {
  checkFileSize(text.length, "The pasted text");
  openSheet(text, "pasted.csv");
  return add([newSheet("pasted.csv", text)]);
}

const pasteBox = html<HTMLTextAreaElement>`<textarea
  rows="10"
  wrap="off"
  spellcheck="false"
  aria-label="Cells to paste"
></textarea>`;

/** The box keeps what was refused, so that it can be mended. */
async function askForPaste(): Promise<void> {
  const hint = html`<p>Copy the cells from your spreadsheet, with their header row, and paste them here.</p>`;
  if (
    (await confirmed("Paste a sheet", [hint, pasteBox], "Use these rows")) &&
    (await addPasted(pasteBox.value))
  )
    pasteBox.value = "";
}

async function showExample(name: string, example: readonly StudySheet[]): Promise<void> {
  if (!hasOwnSheets(study.value)) {
    await add(example);
    return;
  }
  const explanation = html`<p>
    Invented rows are never mixed with yours, so “${study.value.name}” stays as it is. Switch back at the top
    of any page.
  </p>`;
  if (await confirmed("Open the example in a study of its own?", explanation, "Open it"))
    switchTo(await createStudy({ ...newStudy(name, priorProfile(name)), sheets: [...example] }));
}

function syntheticExample(): StudySheet[] {
  const { rows } = synthesise({ seed: 1, hidden: true });
  return [
    newSheet("synthetic.csv", writeSheet(rows), { id: "synthetic-example", date: null, example: true }),
  ];
}

export function sheetDropZone(...moreButtons: readonly Content[]): Element {
  const hint = live(
    () => `Drop CSV or .xlsx sheets here. They join “${study.value.name}”, and are fitted together.`,
  );
  return dropZone(
    { label: "Choose sheets…", accept: SHEET_TYPES, multiple: true, wholePage: true, onFiles: addFiles },
    [hint, html`<span> For another mat, <a href="studies.html">start another study</a>.</span>`],
    button("Paste cells…", askForPaste),
    ...moreButtons,
  );
}

/** Pasting anywhere outside a field counts too. */
export function sheetSources(): Content {
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const inField = event.target instanceof Element && event.target.closest("input, textarea") !== null;
    if (!inField && text.trim().includes("\n")) void attempt(() => addPasted(text));
  });
  return [
    sheetDropZone(button("Type a new sheet", () => add([newSheet("my-shots.csv", BLANK_HEADER)]))),
    buttons(
      html`<span class="small">No camera? Type</span>`,
      button("Tallies of pots", () => add([newSheet("my-tallies.csv", TALLY_HEADER)]), { look: "quiet" }),
      button("Where shots stopped", () => add([newSheet("my-stops.csv", STOP_HEADER)]), { look: "quiet" }),
    ),
    buttons(
      html`<span class="small">Invented examples:</span>`,
      button("Bundled stand-ins", () => showExample("Bundled stand-ins", BUNDLED), { look: "quiet" }),
      button("Synthetic club night", () => showExample("Synthetic club night", syntheticExample()), {
        look: "quiet",
      }),
    ),
  ];
}
