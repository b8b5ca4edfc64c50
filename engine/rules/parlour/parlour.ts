import type { Constants } from "../../constants.ts";
import type { Announce, RuleId } from "../citations.ts";
import { idsOf, newSquops } from "../landing.ts";
import {
  landAndName,
  STALEMATE_ROUNDS,
  type Action,
  type Choices,
  type Draft,
  type Ending,
  type Minutes,
  type Result,
} from "../rule-set.ts";
import { isPlayable, labelOf, pieceOf, pottedCount, WINKS_A_COLOUR, type Piece } from "../table.ts";
import { colourOf } from "../colours.ts";
import { countOf, listOf, capitalised } from "../../words.ts";
import { PARLOUR_CUSTOMS, startingCloth } from "./cloth.ts";
import { nextTable, playerName, progressiveResult, recordTable, startProgress } from "./progressive.ts";
import { judgeRing } from "./ring.ts";
import { sideScores, tableResult } from "./scoring.ts";
import {
  parlourSeatsOf,
  parlourSideOf,
  playerAt,
  seatCount,
  sideCount,
  upTo,
  type ParlourSetup,
  type ParlourState,
} from "./state.ts";

type State = Draft<ParlourState>;

export function startParlour(
  setup: ParlourSetup,
  equipment: Constants,
  progress = startProgress(setup),
): ParlourState {
  return {
    setup,
    table: startingCloth(equipment, seatCount(setup)),
    seat: 0,
    turnNumber: 0,
    lastPotTurn: -1,
    isExtraShot: false,
    skipped: [],
    returned: [],
    open: [],
    progress,
    ending: null,
  };
}

export function parlourChoices(state: ParlourState): Choices {
  const { rule, counters, which } = ownCounters(state);
  const own = idsOf(counters);
  const open = state.open.filter((id) => !own.includes(id) && isOpenTo(state, pieceOf(state.table, id)));
  const colour = capitalised(colourOf(state.seat));
  const shot = `${colour} has shot ${Math.floor(state.turnNumber / seatCount(state.setup)) + 1} of ${state.setup.shots}`;
  const turn = state.isExtraShot ? `${colour} plays again, for potting` : `${colour} is next`;
  const ring = open.length > 0 ? ` It may play ${listOf(open.map(labelOf))} from the ring.` : "";
  return {
    reason: `${state.setup.variation === 4 ? shot : turn}${which}.${ring}`,
    rule: state.isExtraShot ? "parlour-again" : rule,
    winks: [...own, ...open],
    canPass: false,
    nominations: [],
  };
}

/** The shot must be with one of the winks in `parlourChoices`. */
export function playParlour(
  before: ParlourState,
  shot: Extract<Action, { kind: "shot" }>,
  minutes: Minutes,
): ParlourState {
  const state: State = { ...before };
  const announce = minutes.ruling;
  const isFriendly = (seat: number): boolean => isOnSide(before, seat);
  const landing = landAndName(state.table, shot, PARLOUR_CUSTOMS, { isFriendly, baselines: false }, minutes);
  state.table = landing.after;
  for (const { upper, lower } of newSquops(landing)) {
    announce("parlour-covered", `${capitalised(labelOf(upper))} covers ${labelOf(lower)}, which must wait.`);
  }
  judgeRing(state, landing, announce);
  if (landing.potted.length > 0) state.lastPotTurn = state.turnNumber;
  state.isExtraShot = state.setup.variation !== 4 && landing.potted.some(({ seat }) => isFriendly(seat));
  if (judgeEnding(state, announce)) return state;
  if (state.isExtraShot && parlourChoices(state).winks.length > 0) {
    announce("parlour-again", `${capitalised(colourOf(state.seat))} succeeded, and plays again.`);
  } else {
    passTurn(state, announce);
  }
  return state;
}

export function parlourResult(state: ParlourState, ending: Ending): Result {
  return ending === "progressive" ? progressiveResult(state.progress) : tableResult(state, ending);
}

/** Whether a seat is the one to play, or its partner's. */
export function isOnSide({ setup, seat }: ParlourState, other: number): boolean {
  return parlourSideOf(setup, other) === parlourSideOf(setup, seat);
}

function isOpenTo(state: ParlourState, piece: Piece): boolean {
  return piece.seat !== state.seat && isPlayable(state.table, piece);
}

/** A returned counter comes first, then the starting line, then any of the side's that has left its line. */
function ownCounters(state: ParlourState): { rule: RuleId; counters: Piece[]; which: string } {
  const returnedIn = ({ id }: Piece): number | undefined =>
    state.returned.find((entry) => entry.id === id)?.turn;
  const free = state.table.winks.filter(
    (wink) => isPlayable(state.table, wink) && returnedIn(wink) !== state.turnNumber,
  );
  const onLine = free.filter((wink) => wink.seat === state.seat && wink.status === "unplayed");
  const due = onLine.filter((wink) => returnedIn(wink) !== undefined);
  if (due.length > 0)
    return { rule: "parlour-returned", counters: due, which: ", with the counter sent back" };
  if (onLine.length > 0) return { rule: "parlour-line", counters: onLine, which: ", from its starting line" };
  const counters = free.filter((wink) => isOnSide(state, wink.seat) && wink.status === "live");
  return { rule: "parlour-turns", counters, which: "" };
}

function passTurn(state: State, announce: Announce): void {
  const seats = seatCount(state.setup);
  for (;;) {
    if (state.setup.variation === 4 && state.turnNumber + 1 === state.setup.shots * seats) {
      announce("parlour-fixed-shots", `Everyone has had ${countOf(state.setup.shots, "shot")}.`);
      return finishTable(state, "figure", announce);
    }
    if (state.setup.variation !== 4 && state.turnNumber - state.lastPotTurn >= STALEMATE_ROUNDS * seats) {
      announce("stalemate", `Nothing was potted in ${STALEMATE_ROUNDS} rounds.`);
      return finishTable(state, "stalemate", announce);
    }
    state.seat = (state.seat + 1) % seats;
    state.turnNumber++;
    state.isExtraShot = false;
    state.open = state.open.filter((id) => pieceOf(state.table, id).seat !== state.seat);
    state.skipped = state.skipped.filter(({ seat }) => seat !== state.seat);
    if (parlourChoices(state).winks.length > 0) return;
    const isCovered = state.table.winks.some(
      ({ seat, status }) => seat === state.seat && (status === "live" || status === "unplayed"),
    );
    const why = isCovered ? "only covered counters" : "no counter left to play";
    state.skipped = [...state.skipped, { seat: state.seat, why }];
    if (isCovered)
      announce(
        "parlour-covered",
        `${capitalised(colourOf(state.seat))} has only covered counters, and waits.`,
      );
  }
}

/** Returns whether the game at this table is over. */
function judgeEnding(state: State, announce: Announce): boolean {
  const { setup, table } = state;
  const isAllIn = (side: number): boolean =>
    parlourSeatsOf(setup, side).every((seat) => pottedCount(table, seat) === WINKS_A_COLOUR);
  if (setup.variation !== 4 && upTo(sideCount(setup)).some(isAllIn)) {
    finishTable(state, "all-in", announce);
    return true;
  }
  if (table.winks.some((wink) => isPlayable(table, wink))) return false;
  const ending = setup.variation === 1 ? "most-in" : setup.variation === 4 ? "figure" : "stalemate";
  announce(ENDING_RULES[ending], "No counter is left that can be played.");
  finishTable(state, ending, announce);
  return true;
}

const ENDING_RULES = {
  "all-in": "parlour-all-in",
  "most-in": "parlour-dead",
  figure: "parlour-figure",
  stalemate: "stalemate",
} as const;

function finishTable(state: State, ending: keyof typeof ENDING_RULES, announce: Announce): void {
  announce(ENDING_RULES[ending], tableResult(state, ending).summary);
  if (state.setup.tables === 1) {
    state.ending = ending;
    return;
  }
  state.progress = recordTable(state.progress, sideScores(state));
  const next = nextTable(state.setup, state.progress);
  if (next === null) {
    state.ending = "progressive";
    announce("progressive", progressiveResult(state.progress).summary);
    return;
  }
  Object.assign(state, startParlour(state.setup, state.table.equipment, next));
  if (next.table === 0)
    announce("progressive", "Each table's winner moves up, and changes places with the last there.");
  const seated = upTo(seatCount(state.setup)).map(
    (seat) => `${playerName(playerAt(state, seat))} is ${colourOf(seat)}`,
  );
  announce("progressive", `Sitting ${next.sitting + 1}, table ${next.table + 1}: ${listOf(seated)}.`);
}
