import { effect } from "@preact/signals-core";
import {
  DEGREES,
  formatValue,
  MILLIMETRES,
  PURE_NUMBER,
  type DisplayUnit,
} from "../../calibration/display.ts";
import { checkFileSize } from "../../calibration/text/limits.ts";
import { trackText } from "../../calibration/track/read-track.ts";
import type { Estimate, TrackAnalysis, TrackWarning } from "../../calibration/track/track.ts";
import { tracksFigure } from "../../reports/figures/tracks.ts";
import { capitalised } from "../../engine/words.ts";
import { callout, dataTable, flatten, live, readouts, type Content } from "../../workbench/shell/cells.ts";
import { confirmed } from "../../workbench/shell/dialog.ts";
import { figureCell } from "../../workbench/shell/figure-cell.ts";
import { html } from "../../workbench/shell/html.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { attempt } from "../../workbench/shell/notify.ts";
import { choice, chosen, correctChosen, items, type Item } from "./analyses.ts";
import { corrections } from "./corrections.ts";
import { cutsEditor } from "./cuts.ts";
import { addEntry, entries } from "./entries.ts";

const SPEED = { symbol: "m/s", size: 1 };
const SPIN = { symbol: "rad/s", size: 1 };
const VERDICTS = { ok: "✓ ok", suspect: "? suspect", rejected: "✕ rejected" };
const TONES = { note: "note", doubt: "warning", fault: "problem" } as const;
const BASES = { given: " (you said)", file: " (from the file)", assumed: " (assumed)", unknown: "" };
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
      choice.value = { file, track: 0 };
    });
  }
}

function shown(estimate: Estimate | null | undefined, unit: DisplayUnit): Content {
  return estimate ? html`<span class="number">${formatValue(estimate.value, estimate.sd, unit)}</span>` : "–";
}

function nameOf({ entry, analysis }: Item): string {
  const isAlone = items.value.filter((other) => other.entry === entry).length === 1;
  return isAlone ? entry.file : `${entry.file}, ${analysis?.name}`;
}

async function remove({ entry }: Item): Promise<void> {
  const warning = html`<p>Its clicks cannot be brought back.</p>`;
  if (entry.clicks?.marks.length && !(await confirmed(`Remove ${entry.file}?`, warning, "Remove"))) return;
  entries.value = entries.value.filter(({ file }) => file !== entry.file);
}

async function removeAll(): Promise<void> {
  const warning = html`<p>
    Clicks and corrections cannot be brought back. Rows already added to the fit stay there.
  </p>`;
  if (await confirmed("Remove every track?", warning, "Remove")) entries.value = [];
}

function choose({ entry, track }: Item): void {
  choice.value = { file: entry.file, track };
  document.querySelector(".track-detail h3")?.scrollIntoView({ block: "center" });
}

function verdictCell({ entry, analysis, problem }: Item): Content {
  if (analysis || entry.clicks)
    return html`<span class="number">${analysis ? VERDICTS[analysis.verdict] : "… unfinished"}</span>`;
  return html`<span>✕ unreadable<small class="reason">${problem}</small></span>`;
}

function table(): Content {
  if (items.value.length === 0)
    return html`<p class="small">No tracks yet. Drop a file or digitise a picture above.</p>`;
  const rows = items.value.map((item) => {
    const { entry, track, analysis } = item;
    const open = button(nameOf(item), () => choose(item), { look: "quiet" });
    open.setAttribute("aria-current", String(item === chosen.value));
    return [
      open,
      verdictCell(item),
      shown(analysis?.speed, SPEED),
      shown(analysis?.elevation, DEGREES),
      shown(analysis?.spin, SPIN),
      track === 0
        ? button("Remove", () => remove(item), { look: "quiet", name: `Remove ${entry.file}` })
        : null,
    ];
  });
  return [
    dataTable("Tracks", ["Track", "Verdict", "Speed", "Elevation", "Spin", "File"], rows),
    entries.value.length > 1 ? button("Remove every track", removeAll, { look: "quiet" }) : null,
  ];
}

function warningCell({ severity, message, cures }: TrackWarning): Content {
  const choices = cures.map(({ label, settings }) => button(`Use ${label}`, () => correctChosen(settings)));
  return callout(TONES[severity], [message, cures.length > 0 ? buttons(choices) : null]);
}

function measures(analysis: TrackAnalysis): Content {
  const bounces = analysis.bounces
    .slice(0, MOST_BOUNCES)
    .map(({ restitution }, index) => [`Restitution ${index + 1}`, shown(restitution, PURE_NUMBER)]);
  const guesses = analysis.guesses.map(
    ({ topic, value, basis }) => html`<li>${capitalised(topic)}: ${value}${BASES[basis]}</li>`,
  );
  return [
    readouts({
      "Gravity, as a check": shown(analysis.gravity, { symbol: "m/s²", size: 1 }),
      Range: shown(analysis.range, MILLIMETRES),
      Apex: shown(analysis.apex, MILLIMETRES),
      Rotation: shown(analysis.rotation, DEGREES),
      ...Object.fromEntries(bounces),
    }),
    analysis.warnings.map(warningCell),
    html`<ul class="small guesses" aria-label="How the track was read">
      ${guesses}
    </ul>`,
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
    ${cutsEditor()} ${live(findings)} ${flatten(corrections())}
  </div>`;
  effect(() => void (detail.hidden = chosen.value === undefined));
  return [live(table), detail, figureCell(() => (overview().length > 1 ? tracksFigure(overview()) : null))];
}
