import { readTable } from "../../calibration/sheet/table.ts";
import { writeSheet } from "../../calibration/sheet/write-sheet.ts";
import { synthesise } from "../../calibration/synth/synth.ts";
import { type Content, html } from "../../reports/html.ts";
import { confirmed, attempt } from "../../workbench/shell/notify.ts";
import { dropZone } from "../../workbench/shell/files.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { SHEET_TYPES, uploadedSheet } from "../../workbench/shell/read-upload.ts";
import {
  addSheets,
  replaceSheets,
  sheetTexts,
  unusedFileName,
  type SheetText,
} from "../../workbench/shell/work.ts";

const BLANK_HEADER = "id,wink,tilt,force_N,elevation_deg,range_mm,flight_time_ms,rotation_deg\n";

async function addFiles(files: File[]): Promise<void> {
  const sheets: SheetText[] = [];
  for (const file of files) await attempt(async () => sheets.push(await uploadedSheet(file)));
  if (sheets.length > 0) addSheets(...sheets);
}

function addPasted(text: string): void {
  const file = unusedFileName("pasted");
  readTable(text, file);
  addSheets({ file, text });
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
  if (!(await confirmed("Paste a sheet", [hint, pasteBox], "Use these rows"))) return;
  addPasted(pasteBox.value);
  pasteBox.value = "";
}

async function showExample(sheets: SheetText[]): Promise<void> {
  const hasOwn = sheetTexts.value.some(({ example }) => !example);
  const warning = html`<p>
    Your own sheets will leave this browser’s store. Download any that you have edited first.
  </p>`;
  if (!hasOwn || (await confirmed("Replace your sheets with the example?", warning, "Replace")))
    replaceSheets(sheets);
}

function syntheticExample(): SheetText[] {
  const { rows } = synthesise({ seed: 1, hidden: true });
  return [{ file: "synthetic.csv", text: writeSheet(rows), example: true }];
}

/** Every way to bring a sheet in. Pasting anywhere outside a field counts too. */
export function sheetSources(): Content {
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const inField = event.target instanceof Element && event.target.closest("input, textarea") !== null;
    if (!inField && text.trim().includes("\n")) void attempt(() => addPasted(text));
  });
  return [
    dropZone(
      { label: "Choose sheets…", accept: SHEET_TYPES, multiple: true, wholePage: true, onFiles: addFiles },
      "Drop CSV or .xlsx sheets here. Yours replace the examples, and are fitted together.",
      button("Paste cells…", askForPaste),
      button("Type a new sheet", () => addSheets({ file: unusedFileName("my-shots"), text: BLANK_HEADER })),
    ),
    buttons(
      html`<span class="small">Invented examples:</span>`,
      button("Bundled stand-ins", () => showExample([]), { look: "quiet" }),
      button("Synthetic club night", () => showExample(syntheticExample()), { look: "quiet" }),
    ),
  ];
}
