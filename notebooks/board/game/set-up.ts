import { signal } from "@preact/signals-core";
import { range } from "d3";
import { newGame } from "../../../engine/game/game.ts";
import { SETUP_LIMITS, setupOf, type Setup } from "../../../engine/game/setup.ts";
import { seatCount, type ParlourSetup } from "../../../engine/rules/parlour/state.ts";
import { TIMED_MINUTES, type TournamentSetup } from "../../../engine/rules/tournament/state.ts";
import { colourOf } from "../../../engine/rules/colours.ts";
import { capitalised } from "../../../engine/words.ts";
import { constants } from "../../../workbench/shell/study.ts";
import { disclosure, live } from "../../../workbench/shell/cells.ts";
import { type Content, html } from "../../../reports/html.ts";
import { confirmed } from "../../../workbench/shell/notify.ts";
import { controls, given, numberInput, select } from "../../../workbench/shell/inputs.ts";
import { freshSeed, LARGEST_SEED } from "../session/session.ts";
import { chip } from "../drawing/palette.ts";
import { replacementWarning } from "./files.ts";
import { replace, game } from "./play.ts";
import { FORMAT_NAMES, PLAYER_NAMES, VARIATION_NAMES } from "./names.ts";

const RULE_NAMES = [
  ["etwa", "Tournament"],
  ["1890", "Parlour game of 1890"],
] as const;

/** Changes the set-up. A change that alters which fields there are, or what others hold, redraws the form. */
interface Editor<Of> {
  readonly set: (change: Partial<Of>) => void;
  readonly reshape: (change: Partial<Of>) => void;
}

/** Every choice offered makes a legal set-up, so nothing has to be refused afterwards. */
export async function setUpGame(): Promise<void> {
  let setup: Setup = { ...game.value.setup, seed: freshSeed() };
  const drawn = signal(setup);
  const redraw = (next: Setup): void => {
    drawn.value = setup = next;
  };
  const editor: Editor<Setup> = {
    set: (change) => (setup = { ...setup, ...change } as Setup),
    reshape: (change) => redraw(seated({ ...setup, ...change } as Setup, setup)),
  };
  const form = live(() => {
    const now = drawn.value;
    return [
      controls(
        select(
          given(setup.rules, (rules) => redraw(setupOf({ rules, seed: setup.seed }))),
          "Rules",
          RULE_NAMES,
        ),
        now.rules === "etwa" ? tournamentFields(now, editor) : parlourFields(now, editor),
      ),
      controls(playerFields(() => setup, editor)),
    ];
  });
  const seed = disclosure(
    "Repeat a game",
    html`<p class="small">With the same seed, the same strokes meet the same luck.</p>`,
    numberInput(
      given(setup.seed, (chosen) => editor.set({ seed: chosen })),
      { label: "Seed", min: 0, max: LARGEST_SEED, integer: true },
    ),
  );
  if (
    await confirmed(
      "New game",
      html`<div class="set-up">${replacementWarning()}${form}${seed}</div>`,
      "Start",
    )
  ) {
    replace(newGame(setup, constants.value));
  }
}

function tournamentFields(setup: TournamentSetup, { set, reshape }: Editor<TournamentSetup>): Content {
  const usualSeconds = (setupOf({}) as TournamentSetup).secondsPerShot;
  const clocks = [
    [false, "A fixed time for each shot"],
    [true, "Real time"],
  ] as const;
  return [
    select(
      given(setup.format, (format) => reshape({ format, minutes: TIMED_MINUTES[format] })),
      "Format",
      FORMAT_NAMES,
    ),
    numberInput(
      given(setup.minutes, (minutes) => set({ minutes })),
      { label: "Minutes", min: 0.1, max: SETUP_LIMITS.minutes },
    ),
    select(
      given(setup.secondsPerShot === null, (isReal) =>
        reshape({ secondsPerShot: isReal ? null : usualSeconds }),
      ),
      "Clock",
      clocks,
    ),
    setup.secondsPerShot === null
      ? null
      : numberInput(
          given(setup.secondsPerShot, (secondsPerShot) => set({ secondsPerShot })),
          { label: "Seconds a shot", min: 1, max: SETUP_LIMITS.secondsPerShot },
        ),
  ];
}

function seatCountsFor({ partners, tables }: ParlourSetup): number[] {
  const most = SETUP_LIMITS.playersAtTable;
  return partners ? range(4, most + 1, 2) : range(tables > 1 ? 2 : 1, most + 1);
}

/** Fills or empties seats to suit a change of tables or partners. Newcomers are computers. */
function seated(setup: Setup, before: Setup): Setup {
  if (setup.rules === "etwa" || before.rules === "etwa") return setup;
  const wanted = setup.players.length / before.tables;
  const seats = seatCountsFor(setup).find((count) => count >= wanted)!;
  return { ...setup, players: range(seats * setup.tables).map((index) => setup.players[index] ?? "club") };
}

function parlourFields(setup: ParlourSetup, { set, reshape }: Editor<ParlourSetup>): Content {
  const numbered = (counts: readonly number[]): [number, string][] =>
    counts.map((count) => [count, String(count)]);
  const variations = VARIATION_NAMES.map(
    (name, index) => [index as ParlourSetup["variation"], name] as const,
  );
  const tables = range(1, SETUP_LIMITS.tables + 1).map(
    (count) => [count, count === 1 ? "1" : `${count}, progressive`] as const,
  );
  const seat = (count: number): void =>
    reshape({ players: range(count * setup.tables).map((index) => setup.players[index] ?? "club") });
  return [
    select(
      given(setup.variation, (variation) => reshape({ variation })),
      "Variation",
      variations,
    ),
    setup.variation === 4
      ? [
          select(
            given(setup.figure, (figure) => set({ figure })),
            "Figure",
            { circle: "Circle", square: "Square" },
          ),
          numberInput(
            given(setup.shots, (shots) => set({ shots })),
            { label: "Shots each", min: 1, max: SETUP_LIMITS.shots, integer: true },
          ),
        ]
      : null,
    select(
      given(setup.partners, (partners) => reshape({ partners })),
      "Sides",
      [
        [false, "Each alone"],
        [true, "Partners, sitting opposite"],
      ],
    ),
    select(given(seatCount(setup), seat), "Players at a table", numbered(seatCountsFor(setup))),
    select(
      given(setup.tables, (count) => reshape({ tables: count, sittings: count })),
      "Tables",
      tables,
    ),
    setup.tables > 1
      ? select(
          given(setup.sittings, (sittings) => set({ sittings })),
          "Sittings",
          numbered(range(1, SETUP_LIMITS.sittings + 1)),
        )
      : null,
  ];
}

/** In a progressive game, players change colour as they change seats, and go by number. */
function playerFields(current: () => Setup, { set }: Editor<Setup>): Content {
  const setup = current();
  const isNumbered = setup.rules === "1890" && setup.tables > 1;
  return setup.players.map((player, index) =>
    select(
      given(player, (chosen) => set({ players: current().players.with(index, chosen) })),
      isNumbered ? `Player ${index + 1}` : capitalised(colourOf(index)),
      PLAYER_NAMES,
      isNumbered ? null : chip(index),
    ),
  );
}
