import type { Constants } from "../../constants.ts";
import { pilesOf } from "../../squops.ts";
import type { Announce } from "../citations.ts";
import { idsOf, newlyCovered, newSquops, type Landing } from "../landing.ts";
import { releaseAll } from "../placing.ts";
import { landAndName, type Action, type Choices, type Draft, type Minutes } from "../rule-set.ts";
import { labelOf, pieceOf, playableOf, pottedCount, WINKS_A_COLOUR } from "../table.ts";
import { colourOf } from "../colours.ts";
import { countOf, listOf, capitalised } from "../../words.ts";
import { startingTable, TOURNAMENT_CUSTOMS } from "./mat.ts";
import { playSquidgeOff } from "./squidge-off.ts";
import {
  canPlay,
  FINAL_ROUNDS,
  SEATS,
  seatsOf,
  sideCanPlay,
  sideName,
  sideOf,
  type TournamentSetup,
  type TournamentState,
} from "./state.ts";
import { finish, passTurn, payForfeit } from "./turns.ts";

type State = Draft<TournamentState>;

export function startTournament(setup: TournamentSetup, equipment: Constants): TournamentState {
  return {
    setup,
    table: startingTable(equipment),
    seat: 0,
    squidgeOff: { contenders: SEATS, shot: [], lost: [], attempt: 1 },
    starter: 0,
    elapsed: 0,
    round: null,
    turnNumber: 0,
    lastPotTurn: 0,
    shotsLeft: 1,
    isExtraShot: false,
    forfeits: [],
    skipped: [],
    squopUp: null,
    freeShot: null,
    pottedOut: [],
    ending: null,
  };
}

export function tournamentChoices(state: TournamentState): Choices {
  const { table, freeShot } = state;
  const mustNominate = freeShot !== null && freeShot.nominated === null;
  return {
    ...whyThisTurn(state),
    winks: mustNominate ? [] : idsOf(playableOf(table, freeShot?.nominated ?? state.seat)),
    canPass: state.squidgeOff === null,
    nominations: mustNominate ? SEATS.filter((seat) => canPlay(table, seat)) : [],
  };
}

/** The action must be one of `tournamentChoices`. `seconds` is how long it took, which only a real-time clock reads. */
export function playTournament(
  before: TournamentState,
  action: Action,
  seconds: number,
  minutes: Minutes,
): TournamentState {
  const state: State = { ...before };
  const colour = capitalised(colourOf(state.seat));
  if (state.squidgeOff !== null && action.kind === "shot") {
    playSquidgeOff(state, state.squidgeOff, action.wink, action.effect, minutes);
    return state;
  }
  const { secondsPerShot } = state.setup;
  runClock(
    state,
    secondsPerShot === null ? seconds : action.kind === "nominate" ? 0 : secondsPerShot,
    minutes.ruling,
  );
  if (action.kind === "nominate") {
    state.freeShot = { nominated: action.nominated };
    minutes.ruling(
      "nominated-colour",
      `${colour} nominates ${colourOf(action.nominated)}, its own for this shot.`,
    );
  } else if (action.kind === "pass") {
    minutes.ruling("pass", `${colour} passes.`);
    passTurn(state, minutes.ruling);
  } else {
    const viewpoint = { isFriendly: (seat: number) => sideOf(seat) === sideOf(state.seat), baselines: true };
    judgeShot(
      state,
      landAndName(state.table, action, TOURNAMENT_CUSTOMS, viewpoint, minutes),
      minutes.ruling,
    );
  }
  return state;
}

export function isClockRunning(state: TournamentState): boolean {
  return (
    state.squidgeOff === null && state.round === null && state.pottedOut.length === 0 && state.ending === null
  );
}

function runClock(state: State, seconds: number, announce: Announce): void {
  if (!isClockRunning(state)) return;
  state.elapsed = Math.min(state.elapsed + seconds, 60 * state.setup.minutes);
  if (state.elapsed < 60 * state.setup.minutes) return;
  state.round = 0;
  announce(
    "timed-period",
    `Time is up. Play runs on through ${colourOf(state.starter)}'s turn, and ${FINAL_ROUNDS} rounds follow.`,
  );
}

function judgeShot(state: State, landing: Landing, announce: Announce): void {
  const isOwn = (id: number): boolean =>
    [state.seat, state.freeShot?.nominated].includes(pieceOf(state.table, id).seat);
  state.table = landing.after;
  announceSquops(landing, announce);
  awardExtraShots(state, landing, isOwn, announce);
  const sentOff = idsOf(landing.effect.offMat).filter((id) => pieceOf(state.table, id).status !== "potted");
  if (sentOff.some(isOwn)) {
    state.forfeits = [...new Set([...state.forfeits, state.seat])];
    announce("forfeit", `${capitalised(colourOf(state.seat))} forfeits its next shot.`);
  }
  state.freeShot = null;
  judgePotOut(state, announce);
  judgeFreeing(state, announce);
  judgeEnding(state, announce);
  if (state.ending !== null) return;
  state.isExtraShot = true;
  if (state.shotsLeft > 0 && !canPlay(state.table, state.seat)) state.shotsLeft = 0;
  if (state.shotsLeft > 0) payForfeit(state, announce);
  if (state.shotsLeft === 0) passTurn(state, announce);
}

function announceSquops(landing: Landing, announce: Announce): void {
  const fresh = [...new Set(newSquops(landing).map(({ upper }) => upper))];
  for (const id of fresh) {
    announce(
      "squop",
      `${capitalised(labelOf(id))} squops ${listOf(newlyCovered(landing, id).map(labelOf))}.`,
    );
  }
  for (const pile of pilesOf(landing.after.squops)) {
    if (pile.length > 2 && fresh.some((id) => pile.includes(id))) {
      announce("pile", `${capitalised(listOf(pile.map(labelOf)))} make one pile.`);
    }
  }
}

function awardExtraShots(
  state: State,
  { potted }: Landing,
  isOwn: (id: number) => boolean,
  announce: Announce,
): void {
  const own = idsOf(potted).filter(isOwn);
  const others = idsOf(potted).filter((id) => !isOwn(id));
  state.shotsLeft += own.length - 1;
  if (potted.length > 0) state.lastPotTurn = state.turnNumber;
  if (own.length > 0 && pottedCount(state.table, state.seat) < WINKS_A_COLOUR) {
    const earned = countOf(own.length, "extra shot");
    announce(
      "extra-shot",
      `${capitalised(colourOf(state.seat))} earns ${earned}, for potting ${listOf(own.map(labelOf))}.`,
    );
  }
  for (const id of others) {
    announce("other-colour-potted", `${capitalised(labelOf(id))} is potted, and earns no one an extra shot.`);
  }
}

function judgePotOut(state: State, announce: Announce): void {
  const out = SEATS.filter(
    (seat) => pottedCount(state.table, seat) === WINKS_A_COLOUR && !state.pottedOut.flat().includes(seat),
  );
  if (out.length > 0) {
    const lapse = state.pottedOut.length === 0 ? " The time limit no longer applies." : "";
    const verb = out.length === 1 ? "has" : "have";
    announce("pot-out", `${capitalised(listOf(out.map(colourOf)))} ${verb} potted out.${lapse}`);
    state.pottedOut = [...state.pottedOut, out];
  }
  if (state.pottedOut.length > 0 && state.table.squops.length > 0) {
    state.table = releaseAll(state.table);
    announce("release", "Covering winks are moved aside, each keeping its distance from the pot.");
  }
}

function judgeFreeing(state: State, announce: Announce): void {
  if (state.squopUp === null) return;
  if (state.pottedOut.length === 0 && !sideCanPlay(state.table, state.squopUp.side)) return;
  announce("freeing", `That was a freeing shot: ${sideName(state.squopUp.side)} are no longer squopped up.`);
  state.squopUp = null;
}

function judgeEnding(state: State, announce: Announce): void {
  const out = state.pottedOut.flat();
  if ([0, 1].some((side) => seatsOf(side).every((seat) => out.includes(seat)))) {
    finish(state, "pot-out", announce);
  } else if (!SEATS.some((seat) => canPlay(state.table, seat))) {
    announce("all-squopped", "Every unpotted wink is squopped, so the game is over.");
    announce("tiddlies-decide", "Tiddlies decide it.");
    finish(state, "all-squopped", announce);
  }
}

function whyThisTurn(state: TournamentState): Pick<Choices, "reason" | "rule"> {
  const { squidgeOff, squopUp, freeShot } = state;
  const colour = capitalised(colourOf(state.seat));
  if (squidgeOff !== null) {
    const again = squidgeOff.attempt > 1 ? " again, after a tie" : "";
    return {
      rule: "squidge-off",
      reason: `${colour} shoots in the squidge-off${again}: the nearest to the pot starts.`,
    };
  }
  if (freeShot !== null) {
    const task =
      freeShot.nominated === null ? "nominate a colour to play" : `play ${colourOf(freeShot.nominated)}`;
    return {
      rule: "failure-to-free",
      reason: `${colour} has a free shot, after a failure to free: ${task}.`,
    };
  }
  const extra = `${colour} has ${state.shotsLeft > 1 ? `${state.shotsLeft} extra shots` : "an extra shot"}, for potting.`;
  if (squopUp !== null) {
    const isLast = squopUp.used + 1 === squopUp.turns;
    const duty = isLast ? `, and must free a wink of ${sideName(squopUp.side)}` : "";
    const turn = `${colour} has free turn ${squopUp.used + 1} of ${squopUp.turns}${duty}.`;
    return { rule: isLast ? "freeing" : "squop-up", reason: state.isExtraShot ? `${turn} ${extra}` : turn };
  }
  if (state.isExtraShot) return { rule: "extra-shot", reason: extra };
  if (state.turnNumber === 0)
    return { rule: "squidge-off", reason: `${colour} won the squidge-off, and starts.` };
  return { rule: "order", reason: `${colour} is next in order.` };
}
