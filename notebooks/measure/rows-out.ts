import { computed } from "@preact/signals-core";
import { countOf } from "../../engine/words.ts";
import type { Row } from "../../calibration/sheet/row.ts";
import { withUniqueIds } from "../../calibration/sheet/ids.ts";
import { writeSheet } from "../../calibration/sheet/write-sheet.ts";
import { trackRows } from "../../calibration/track/rows.ts";
import { describeRows } from "../../reports/words.ts";
import { live } from "../../workbench/shell/cells.ts";
import { type Content, html } from "../../reports/html.ts";
import { confirmed, notify } from "../../workbench/shell/notify.ts";
import { download } from "../../workbench/shell/files.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { addSheets, readingOf, sheetTexts } from "../../workbench/shell/work.ts";
import { isSynthetic, items } from "./tracks/analyses.ts";

const SHEET = "from-tracks.csv";
const PRACTICE_SHEET = "practice-synthetic.csv";

/** The practice picture gives rows only while there is nothing real, and they never pass for measurements. */
const output = computed((): { file: string; rows: Row[] } => {
  const analysesOf = (practice: boolean): Parameters<typeof trackRows>[0] =>
    items.value.flatMap(({ entry, analysis }) => (isSynthetic(entry) === practice ? (analysis ?? []) : []));
  const real = trackRows(analysesOf(false));
  if (real.length > 0) return { file: SHEET, rows: real };
  return { file: PRACTICE_SHEET, rows: trackRows(analysesOf(true), { synthetic: true }) };
});

/** Rows from earlier tracks stay. Those from a track of the same name are replaced, so that no shot counts twice. */
async function addToFit(): Promise<void> {
  const { file, rows } = output.value;
  const existing = sheetTexts.value.find((sheet) => sheet.file === file);
  const earlier = existing ? readingOf(existing) : { rows: [] };
  if (earlier instanceof Error) throw earlier;
  const sources = new Set(rows.map(({ source }) => source));
  const kept = earlier.rows.filter(({ source }) => !sources.has(source));
  const replaced = earlier.rows.length - kept.length;
  const question = html`<p>${file} already has ${countOf(replaced, "row")} from tracks of these names.</p>`;
  if (replaced > 0 && !(await confirmed("Replace the earlier rows?", question, "Replace"))) return;
  addSheets({ file, text: writeSheet(withUniqueIds([...kept, ...rows])), example: file === PRACTICE_SHEET });
  notify(`Added ${describeRows(rows)} to ${file}. See the fit in Calibrate.`);
}

function summary(): Content {
  const { file, rows } = output.value;
  if (rows.length === 0)
    return html`<p class="small">No rows yet. A row needs a scale, and a flight or a flat bounce.</p>`;
  const excluded = rows.filter(({ exclude }) => exclude).length;
  return html`<p class="small">
    Ready:
    ${describeRows(rows)}${file === PRACTICE_SHEET ? ", from the practice picture and so labelled reconstructed" : ""}.
    ${excluded > 0 ? `From suspect tracks, and excluded until you cure the warning or clear the reason: ${countOf(excluded, "row")}.` : ""}
  </p>`;
}

export function rowsOut(): Content {
  const disabled = (): boolean => output.value.rows.length === 0;
  return [
    live(summary),
    buttons(
      button("Add the rows to the fit", addToFit, { look: "primary", disabled }),
      button(
        "Download the rows",
        () => download(output.value.file, writeSheet(output.value.rows), "text/csv"),
        { disabled },
      ),
    ),
  ];
}
