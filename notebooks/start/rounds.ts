/** Taps of In and Missed, as tally rows of the study: one row for each round of ten, in a sheet for each day. */
import { computed, signal } from "@preact/signals-core";
import { writeCsv } from "../../calibration/text/csv-out.ts";
import { CENTIMETRE, TRIES_A_ROUND } from "../../calibration/player/round.ts";
import { addCsvRows, dayOf, edit, sheets, study } from "../../workbench/shell/study.ts";
import { randomId } from "../../workbench/shell/stores/start.ts";
import { rowsIn } from "../measure/rows-out.ts";
import { winkSize } from "./mat.ts";

const SHEET = "taps.csv";
const SHEET_NAME = /^taps(-\d+)?\.csv$/;

/** An installed app may be left open overnight. */
export const today = signal(dayOf());
document.addEventListener("visibilitychange", () => (today.value = dayOf()));

export interface Round {
  /** Names its row for good. */
  readonly source: string;
  readonly centimetres: number;
  readonly tries: number;
  readonly made: number;
}

export function newRound(centimetres: number, kind: "round" | "test" = "round"): Round {
  return { source: `Tapped on ${dayOf()}, ${kind} ${randomId(6)}`, centimetres, tries: 0, made: 0 };
}

export const isTest = ({ source }: Round): boolean => source.includes(", test ");
export const isOver = ({ tries }: Round): boolean => tries >= TRIES_A_ROUND;

const tapSheets = computed(() => sheets.value.filter(({ file }) => SHEET_NAME.test(file)));

/** Every round, oldest first. The sheets are the only record, so a change on any page or tab shows here. */
export const rounds = computed(() =>
  tapSheets.value.flatMap((sheet) =>
    rowsIn([sheet]).flatMap(({ kind, source, line, measured, attempts = 0, successes = 0, exclude }) => {
      if (kind !== "tally" || source === undefined || exclude) return [];
      const centimetres = Number((measured.distance!.value / CENTIMETRE).toFixed(1));
      return {
        source,
        date: sheet.date,
        sheet: sheet.id,
        row: line - 1,
        centimetres,
        tries: attempts,
        made: successes,
      };
    }),
  ),
);

export function tap({ source, centimetres, tries, made }: Round, isIn: boolean): void {
  const row = {
    id: source.slice(-6),
    kind: "tally",
    target: "pot",
    wink: winkSize.value,
    tilt: "pot",
    distance_cm: centimetres,
    attempts: tries + 1,
    successes: made + Number(isIn),
    provenance: "measured",
    source,
  };
  today.value = dayOf();
  addCsvRows(SHEET, writeCsv([Object.keys(row), Object.values(row)]), { replace: true });
}

/** The latest of today's taps, as a step of the study's history, which outlives a reload, and the round that it is in. */
export const lastTap = computed(() => {
  const todays = rounds.value.filter(({ date }) => date === today.value);
  for (const { id, undone, changes } of study.value.history.toReversed()) {
    const round = todays.find(({ sheet, row }) =>
      changes.some((change) => "sheet" in change && change.sheet === sheet && change.row === row),
    );
    if (round && !undone) return { step: id, round };
  }
  return null;
});

export function undoTap(): void {
  if (lastTap.value) edit({ type: "undo", step: lastTap.value.step });
}
