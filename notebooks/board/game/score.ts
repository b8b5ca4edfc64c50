import { groups, sum } from "d3";
import {
  resultOf,
  scoreOf,
  standingsOf,
  tableIn,
  type SeatScore,
  type Standings,
} from "../../../engine/game/view.ts";
import type { Game } from "../../../engine/game/game.ts";
import { POT_SCORE } from "../../../engine/rules/parlour/cloth.ts";
import { labelOf } from "../../../engine/rules/table.ts";
import { pointsInWords } from "../../../engine/rules/tournament/scoring.ts";
import { listOf, capitalised } from "../../../engine/words.ts";
import { type Content, html, dataTable } from "../../../reports/html.ts";
import { chip } from "../drawing/palette.ts";
import { PLAYER_NAMES } from "./names.ts";

type Columns = Readonly<Record<string, (seat: SeatScore) => string | number>>;

function columnsFor({ setup }: Game): Columns {
  const potted: Columns = { Potted: (seat) => seat.potted };
  if (setup.rules === "etwa") {
    return {
      ...potted,
      Free: (seat) => seat.free,
      Under: (seat) => seat.squopped,
      Tiddlies: (seat) => seat.score,
      Points: (seat) => pointsInWords(seat.gamePoints ?? 0),
    };
  }
  return {
    "On line": (seat) => seat.unplayed,
    Under: (seat) => seat.squopped,
    ...(setup.variation === 1 ? { Dead: (seat: SeatScore) => seat.dead } : {}),
    ...potted,
    ...(setup.variation === 4 ? { Score: (seat: SeatScore) => seat.score } : {}),
  };
}

export function scoreCard(game: Game): Content {
  const [seats, columns, standings] = [scoreOf(game), columnsFor(game), standingsOf(game)];
  const name = (seat: SeatScore): Element => html`<span>${chip(seat.seat)}${capitalised(seat.name)}</span>`;
  const rows = seats.map(
    (seat) => [name(seat), ...Object.values(columns).map((value) => value(seat))] as const,
  );
  return [
    dataTable(resultOf(game) ? "Final score" : "Score", ["Player", ...Object.keys(columns)], rows, {
      look: "score",
    }),
    sideTotals(seats),
    scoreNote(game, seats),
    squopsInWords(game),
    standings && standingsTable(standings),
  ];
}

const namesOf = (seats: readonly SeatScore[]): string => listOf(seats.map(({ name }) => name));

/** Only where there are partners. */
function sideTotals(seats: readonly SeatScore[]): Content {
  const sides = groups(seats, ({ side }) => side);
  const totals = sides.map(([, side]) => {
    const points = sum(side, ({ gamePoints, score }) => gamePoints ?? score);
    return html`<span>${capitalised(namesOf(side))} <strong>${pointsInWords(points)}</strong></span>`;
  });
  return sides.length < seats.length ? html`<p class="totals">${totals}</p>` : null;
}

function scoreNote(game: Game, seats: readonly SeatScore[]): Element {
  const { setup } = game;
  const sentences = groups(seats, ({ player }) => player).map(
    ([player, own]) => `${PLAYER_NAMES[player]}: ${namesOf(own)}.`,
  );
  if (setup.rules === "1890" && setup.variation === 4) sentences.push(`The pot scores ${POT_SCORE}.`);
  if (setup.rules === "etwa" && resultOf(game) === null)
    sentences.push("Points are as if the game ended now.");
  return html`<p class="small">${sentences.join(" ")}</p>`;
}

function squopsInWords(game: Game): Content {
  const told = tableIn(game).squops.map(({ upper, lower }) => `${labelOf(upper)} on ${labelOf(lower)}`);
  return told.length > 0 ? html`<p class="small">${capitalised(told.join("; "))}.</p>` : null;
}

function standingsTable({ players }: Standings): Element {
  const rows = players.map(
    ({ name, player, table: at, wins }) =>
      [`${capitalised(name)} (${player})`, at, Number(wins.toFixed(2))] as const,
  );
  return dataTable("Standings", ["Standings", "Table", "Wins"], rows, { look: "score" });
}
