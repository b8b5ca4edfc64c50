import { signal } from "@preact/signals-core";
import { range } from "d3";
import { newGame } from "../../../engine/game/game.ts";
import { SETUP_LIMITS, setupOf, type Setup } from "../../../engine/game/setup.ts";
import { seatCount, type ParlourSetup } from "../../../engine/rules/parlour/state.ts";
import { TIMED_MINUTES, type TournamentSetup } from "../../../engine/rules/tournament/state.ts";
import { colourOf } from "../../../engine/rules/colours.ts";
import { capitalised } from "../../../engine/words.ts";
import { constants } from "../../../workbench/shell/active-profile.ts";
import { live, type Content } from "../../../workbench/shell/cells.ts";
import { confirmed } from "../../../workbench/shell/dialog.ts";
import { html } from "../../../workbench/shell/html.ts";
import { controls } from "../../../workbench/shell/inputs.ts";
import { entriesOf, menu, numberField } from "../fields.ts";
import { freshSeed, LARGEST_SEED } from "../seed.ts";
import { chip } from "../stage/chip.ts";
import { replacementWarning } from "./files.ts";
import { replace } from "./play.ts";
import { game } from "./store.ts";
import { FORMAT_NAMES, PLAYER_NAMES, VARIATION_NAMES } from "./words.ts";

const RULE_NAMES: Record<Setup["rules"], string> = { etwa: "Tournament", 1890: "Parlour game of 1890" };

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
        menu("Rules", entriesOf(RULE_NAMES).reverse(), setup.rules, (rules) =>
          redraw(setupOf({ rules, seed: setup.seed })),
        ),
        now.rules === "etwa" ? tournamentFields(now, editor) : parlourFields(now, editor),
        numberField("Seed", setup.seed, { min: 0, max: LARGEST_SEED }, (seed) => editor.set({ seed })),
      ),
      controls(playerFields(() => setup, editor)),
    ];
  });
  if (await confirmed("New game", html`<div class="set-up">${form}${replacementWarning()}</div>`, "Start")) {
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
    menu("Format", entriesOf(FORMAT_NAMES), setup.format, (format) =>
      reshape({ format, minutes: TIMED_MINUTES[format] }),
    ),
    numberField("Minutes", setup.minutes, { min: 0.1, max: SETUP_LIMITS.minutes, step: "any" }, (minutes) =>
      set({ minutes }),
    ),
    menu("Clock", clocks, setup.secondsPerShot === null, (isReal) =>
      reshape({ secondsPerShot: isReal ? null : usualSeconds }),
    ),
    setup.secondsPerShot === null
      ? null
      : numberField(
          "Seconds a shot",
          setup.secondsPerShot,
          { min: 1, max: SETUP_LIMITS.secondsPerShot, step: "any" },
          (secondsPerShot) => set({ secondsPerShot }),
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
    menu("Variation", variations, setup.variation, (variation) => reshape({ variation })),
    setup.variation === 4
      ? [
          menu("Figure", entriesOf({ circle: "Circle", square: "Square" }), setup.figure, (figure) =>
            set({ figure }),
          ),
          numberField("Shots each", setup.shots, { min: 1, max: SETUP_LIMITS.shots }, (shots) =>
            set({ shots }),
          ),
        ]
      : null,
    menu(
      "Sides",
      [
        [false, "Each alone"],
        [true, "Partners, sitting opposite"],
      ],
      setup.partners,
      (partners) => reshape({ partners }),
    ),
    menu("Players at a table", numbered(seatCountsFor(setup)), seatCount(setup), seat),
    menu("Tables", tables, setup.tables, (count) => reshape({ tables: count, sittings: count })),
    setup.tables > 1
      ? menu("Sittings", numbered(range(1, SETUP_LIMITS.sittings + 1)), setup.sittings, (sittings) =>
          set({ sittings }),
        )
      : null,
  ];
}

/** In a progressive game, players change colour as they change seats, and go by number. */
function playerFields(current: () => Setup, { set }: Editor<Setup>): Content {
  const setup = current();
  const isNumbered = setup.rules === "1890" && setup.tables > 1;
  return setup.players.map((player, index) =>
    menu(
      isNumbered ? `Player ${index + 1}` : capitalised(colourOf(index)),
      entriesOf(PLAYER_NAMES),
      player,
      (chosen) => set({ players: current().players.with(index, chosen) }),
      isNumbered ? null : chip(index),
    ),
  );
}
