/** From measured shots to rows in the study. */
import { computed, signal } from "@preact/signals-core";
import { group } from "d3";
import { readSheet } from "../../calibration/sheet/read-sheet.ts";
import { type Row, describeRows } from "../../calibration/sheet/row.ts";
import { writeSheet } from "../../calibration/sheet/write-sheet.ts";
import { hasOwnSheets, type StudySheet } from "../../calibration/study/study.ts";
import { countOf } from "../../engine/words.ts";
import { html, type Content } from "../../reports/html.ts";
import { live } from "../../workbench/shell/cells.ts";
import { download } from "../../workbench/shell/files.ts";
import { button, buttons, checkbox } from "../../workbench/shell/inputs.ts";
import { confirmed, notify } from "../../workbench/shell/notify.ts";
import { addRows, sheets, study } from "../../workbench/shell/study.ts";

export interface RowSource {
  /** The sheet that real rows go to. */
  readonly file: string;
  rows(synthetic: boolean): Row[];
  /** Whether a row of the study came from something on the page, which may no longer give it. */
  isOnPage(source: string): boolean;
  readonly isBusy?: () => boolean;
}

interface Offer extends RowSource {
  readonly label: string;
  /** Where to go once the rows are in. */
  readonly next?: string;
}

const PRACTICE_SHEET = "practice-synthetic.csv";

/** A sheet that cannot be read has none, and is the fit's to report. */
export function rowsIn(some: readonly StudySheet[]): Row[] {
  return some.flatMap(({ text, file }) => {
    try {
      return readSheet(text, file).rows;
    } catch {
      return [];
    }
  });
}

/** What measuring gave, leaving out what a user adds afterwards. */
function measuredPart(rows: readonly Row[] = []): string {
  return JSON.stringify(
    rows.map(({ kind, wink, tilt, batch, series, doubts = [], exclude, measured }) => [
      [kind, wink, tilt, batch, series, doubts, exclude !== undefined],
      Object.entries(measured)
        .filter(([quantity]) => quantity !== "force")
        .map(([quantity, { value }]) => `${quantity} ${value.toPrecision(4)}`)
        .sort(),
    ]),
  );
}

/** Null if the user thinks better of it. */
async function wantsUpdate(count: number): Promise<boolean | null> {
  const update = signal(true);
  const question = html`<p>
      “${study.value.name}” already has rows from these files, and
      ${countOf(count, "of them has", "of them have")} changed. Shots that are measured together share errors,
      so a new shot changes the others a little. Forces and notes that you typed are kept.
    </p>
    ${checkbox(update, "Bring the earlier rows up to date")}`;
  return (await confirmed("Bring earlier rows up to date?", question, "Add")) ? update.value : null;
}

interface Output {
  readonly example: boolean;
  readonly omitsSynthetic: boolean;
  /** A study never fits invented rows with the user's own. */
  readonly isBarred: boolean;
  readonly file: string;
  readonly rows: readonly Row[];
}

/** Synthetic shots give rows only while there is nothing real, so the two are never fitted together. */
export function outputOf(from: RowSource): Output {
  const [real, drawn] = [from.rows(false), from.rows(true)];
  const example = real.length === 0 && drawn.length > 0;
  return {
    example,
    omitsSynthetic: real.length > 0 && drawn.length > 0,
    isBarred: example && hasOwnSheets(study.value),
    file: example ? PRACTICE_SHEET : from.file,
    rows: example ? drawn : real,
  };
}

/** Says what was done, or gives null if the user thought better of it. */
export async function addToStudy(from: RowSource): Promise<string | null> {
  const { file, rows, example } = outputOf(from);
  const [before, after] = [rowsIn(sheets.value), rows].map((all) => group(all, ({ source }) => source));
  const withdraw = [...before!].flatMap(([source, old]) =>
    source && !after!.has(source) && old.some(({ exclude }) => !exclude) && from.isOnPage(source)
      ? [source]
      : [],
  );
  const changed = [...after!].filter(
    ([source, now]) => before!.has(source) && measuredPart(before!.get(source)) !== measuredPart(now),
  );
  const stale = withdraw.length + changed.flatMap(([, now]) => now).length;
  const replace = stale > 0 && (await wantsUpdate(stale));
  if (replace === null) return null;
  const done = addRows(file, rows, { example, replace, withdraw });
  const fresh = rows.filter(({ source }) => !before!.has(source));
  const news = [
    fresh.length > 0 && `Added ${describeRows(fresh)} to ${done.file} in “${study.value.name}”.`,
    replace && `Brought ${countOf(stale, "row")} up to date.`,
  ].filter(Boolean);
  return news.join(" ") || `These rows are already in “${study.value.name}”.`;
}

export function rowsOut(offer: Offer): Content {
  const output = computed(() => outputOf(offer));
  const isBarred = (): boolean => output.value.isBarred;

  async function add(): Promise<void> {
    const news = await addToStudy(offer);
    if (news === null) return;
    if (offer.next) location.assign(offer.next);
    else notify(`${news} See the fit in Calibrate.`);
  }

  function summary(): Content {
    const { rows, example, omitsSynthetic } = output.value;
    if (isBarred()) {
      return html`<p class="small">
        “${study.value.name}” has rows of your own, and synthetic ones are never fitted with them. To try a
        fit,
        <a href="studies.html">start another study</a>.
      </p>`;
    }
    const usable = rows.filter(({ exclude }) => !exclude);
    const [excluded, guessed] = [
      rows.length - usable.length,
      usable.filter(({ doubts }) => doubts?.includes("guessed-tilt")).length,
    ];
    const sentences = [
      rows.length === 0
        ? "No rows yet. A row needs a flight, a flat bounce or a slide, and a scale."
        : `Ready for “${study.value.name}”: ${describeRows(usable)}${example ? ", synthetic and so labelled reconstructed" : ""}.`,
      omitsSynthetic && "The synthetic shots are left out.",
      excluded > 0 && `Suspect, and excluded until you cure the warning: ${countOf(excluded, "row")}.`,
      guessed > 0 &&
        `${countOf(guessed, "shot is", "shots are")} only guessed to be a pot or a squop. No offset is calibrated on a guess.`,
    ];
    return html`<p class="small">${sentences.filter(Boolean).join(" ")}</p>`;
  }

  const disabled = (): boolean => output.value.rows.length === 0 || offer.isBusy?.() === true;
  return [
    live(summary),
    buttons(
      button(offer.label, add, { look: "primary", disabled: () => disabled() || isBarred() }),
      button(
        "Download the rows",
        () => download(output.value.file, writeSheet(output.value.rows), "text/csv"),
        {
          disabled,
        },
      ),
    ),
  ];
}
