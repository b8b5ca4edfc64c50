import { effect } from "@preact/signals-core";
import { DEGREES, MILLIMETRES, PURE_NUMBER } from "../../../calibration/display.ts";
import { checkFileSize } from "../../../calibration/text/limits.ts";
import { trackText } from "../../../calibration/track/read-track.ts";
import { ACCELERATION, type TrackAnalysis, type TrackWarning } from "../../../calibration/track/track.ts";
import { tracksFigure } from "../../../reports/figures/tracks.ts";
import { callout, live, readouts } from "../../../workbench/shell/cells.ts";
import { dataTable, type Content, html } from "../../../reports/html.ts";
import { confirmed, attempt } from "../../../workbench/shell/notify.ts";
import { figureCell } from "../../../workbench/shell/figure-cell.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { guessList, shown, SPEED, SPIN, VERDICTS, warningCell } from "../findings.ts";
import { choice, chosen, correctChosen, cureChosen, items, itemsOf, type Item } from "./analyses.ts";
import { corrections } from "./corrections.ts";
import { cutsEditor } from "./cuts.ts";
import { addEntry, entries } from "./entries.ts";

const MOST_BOUNCES = 4;

/** A file that cannot be read does not stop the others. One that is here already is not counted twice. */
export async function addTrackFiles(files: File[]): Promise<void> {
  for (const upload of files) {
    await attempt(async () => {
      checkFileSize(upload.size, upload.name);
      const text = await trackText(new Uint8Array(await upload.arrayBuffer()), upload.name);
      const file =
        entries.value.find((entry) => entry.text === text)?.file ??
        addEntry({ file: upload.name, text, settings: {}, tracks: {} });
      choice.value = { file, at: 0 };
      document.querySelector('[aria-label="Tracks"]')?.scrollIntoView({ block: "nearest" });
    });
  }
}

function nameOf({ entry, analysis }: Item): string {
  return itemsOf(entry.file).length === 1 ? entry.file : `${entry.file}, ${analysis?.name}`;
}

async function remove({ entry }: Item): Promise<void> {
  const warning = html`<p>Its clicks go with it. The Studies page can undo this.</p>`;
  if (entry.clicks?.marks.length && !(await confirmed(`Remove ${entry.file}?`, warning, "Remove"))) return;
  entries.value = entries.value.filter(({ file }) => file !== entry.file);
}

async function removeAll(): Promise<void> {
  const warning = html`<p>
    Clicks and corrections go too, and the Studies page can undo this. Rows already in the fit stay there.
  </p>`;
  if (await confirmed("Remove every track?", warning, "Remove")) entries.value = [];
}

function choose(item: Item): void {
  const { file } = item.entry;
  choice.value = { file, at: itemsOf(file).indexOf(item) };
  document.querySelector(".track-detail h3")?.scrollIntoView({ block: "center" });
}

function verdictCell({ entry, analysis, problem }: Item): Content {
  if (analysis || entry.clicks)
    return html`<span class="number">${analysis ? VERDICTS[analysis.verdict] : "… unfinished"}</span>`;
  return html`<span>✕ unreadable<small class="reason">${problem}</small></span>`;
}

/** Every track of a batch carries its note, which is shown once, under the list. */
const isOfBatch = ({ code }: TrackWarning): boolean => code === "batch";

function table(): Content {
  if (items.value.length === 0) return null;
  const rows = items.value.map((item) => {
    const { entry, analysis } = item;
    const open = button(nameOf(item), () => choose(item), { look: "quiet" });
    open.setAttribute("aria-current", String(item === chosen.value));
    return [
      open,
      verdictCell(item),
      shown(analysis?.speed, SPEED),
      shown(analysis?.elevation, DEGREES),
      shown(analysis?.spin, SPIN),
      item === itemsOf(entry.file)[0]
        ? button("Remove", () => remove(item), { look: "quiet", name: `Remove ${entry.file}` })
        : null,
    ];
  });
  const batchNotes = new Set(
    items.value.flatMap(
      ({ analysis }) => analysis?.warnings.filter(isOfBatch).map(({ message }) => message) ?? [],
    ),
  );
  return [
    dataTable("Tracks", ["Track", "Verdict", "Speed", "Elevation", "Spin", "File"], rows),
    [...batchNotes].map((message) => callout("note", message, "Measured together")),
    entries.value.length > 1 ? button("Remove every track", removeAll, { look: "quiet" }) : null,
  ];
}

/** Pairing two tracks changes how the file is read, so it is not among a warning's own cures. */
function warningWithCures(found: TrackWarning): Content {
  const pair = found.code === "rim" ? [button("Read them as a rim", () => correctChosen({ rim: true }))] : [];
  return warningCell(found, cureChosen, ...pair);
}

function measures(analysis: TrackAnalysis): Content {
  const bounces = analysis.bounces
    .slice(0, MOST_BOUNCES)
    .map(({ restitution }, index) => [`Restitution ${index + 1}`, shown(restitution, PURE_NUMBER)]);
  const slides = analysis.slides.flatMap(({ distance, friction }, index, all) => {
    const number = all.length > 1 ? ` ${index + 1}` : "";
    return [
      [`Slide${number}`, shown(distance, MILLIMETRES)],
      [`Friction${number}`, shown(friction, PURE_NUMBER)],
    ];
  });
  return [
    readouts({
      "Gravity, as a check": shown(analysis.gravity, ACCELERATION),
      Range: shown(analysis.range, MILLIMETRES),
      Apex: shown(analysis.apex, MILLIMETRES),
      Rotation: shown(analysis.rotation, DEGREES),
      ...(analysis.dragCoefficient && { "Drag coefficient": shown(analysis.dragCoefficient, PURE_NUMBER) }),
      ...Object.fromEntries([...bounces, ...slides]),
    }),
    analysis.warnings.filter((found) => !isOfBatch(found)).map(warningWithCures),
    guessList(analysis.guesses),
  ];
}

function findings(): Content {
  const item = chosen.value;
  if (item?.analysis) return measures(item.analysis);
  return item?.problem ? callout(item.entry.clicks ? "note" : "problem", item.problem) : null;
}

export function trackList(): Content {
  const overview = (): TrackAnalysis[] => items.value.flatMap(({ analysis }) => analysis ?? []);
  const detail = html`<div class="track-detail">
    <h3>${live(() => (chosen.value ? nameOf(chosen.value) : null))}</h3>
    ${figureCell(() => (chosen.value?.analysis ? tracksFigure([chosen.value.analysis]) : null))}
    ${cutsEditor()} ${live(findings)} ${corrections()}
  </div>`;
  effect(() => void (detail.hidden = chosen.value === undefined));
  return [live(table), detail, figureCell(() => (overview().length > 1 ? tracksFigure(overview()) : null))];
}
