import { untracked } from "@preact/signals-core";
import { live, disclosure, codeView } from "../workbench/shell/cells.ts";
import { html, dataTable } from "../reports/html.ts";
import { notebook } from "../workbench/shell/page.ts";
import { PRACTICE_HASH } from "../workbench/shell/practice-link.ts";
import "./board/board.css";
import { gameBoard } from "./board/game/game-board.ts";
import { mode } from "./board/mode.ts";
import { practiceBoard } from "./board/practice/practice-board.ts";
import { SHOT_NAMES } from "../engine/rules/shot-names.ts";
import { capitalised } from "../engine/words.ts";
import { unlessSimple } from "./board/simple.ts";
import { KEYS_HELP } from "./board/stage/keys.ts";

const DIALS = {
  Squidger: "Which of the profile’s named squidgers plays this shot. It is there once the profile has any.",
  Force: "How hard the squidger presses. The felt turns it into speed.",
  Aim: "The bearing, clockwise from the top of the screen.",
  Angle: "How steeply the wink leaves the mat.",
  Tilt: "From 0, squop-style with little tumble, to 1, pot-style with a lot.",
  Lean: "Tips the stroke to the right, or below 0 to the left. The wink lands askew, and may curl away.",
  Dig: "The share of the energy that goes to the wink beneath. It is there when the wink is on a pile.",
  Backspin: "Tumbles the wink backwards, with its leading edge rising first.",
  "Hand scatter": "Makes each stroke stray from the one you set, by as much as your own hand does.",
  "Trial shots": "Dots show where the winks stopped when the engine tried your stroke.",
};

const SIMPLE_DIALS = {
  Strength: "How hard you press. At 100% the stroke is as the board worked it out.",
  ...Object.fromEntries(
    (["Aim", "Angle", "Dig", "Hand scatter", "Trial shots"] as const).map((name) => [name, DIALS[name]]),
  ),
};

const controlsTable = (dials: Record<string, string>): Element =>
  dataTable("Controls", ["Control", "What it does"], Object.entries(dials));

function help(): Element {
  const named = Object.entries(SHOT_NAMES).map(([name, meaning]) => [capitalised(name), meaning]);
  return html`<section class="board-help">
    <h2>How to play</h2>
    <p>
      Pick one of your winks, then point at the pot, at a wink to squop, or at a spot to stop near. The board
      works out the aim and the force. The sight shows where the wink will first touch and how it will be
      turned: drag it, or use the sliders, to adjust. Drag the felt to pan, and scroll or pinch to zoom.
    </p>
    <p>
      A wink with any part of another above it is squopped, and cannot be played. It is drawn hatched, and the
      tags beside a pile list its winks from the top down.
    </p>
    <h3>Winning the tournament game</h3>
    <p>
      Blue and red play green and yellow, one shot each in turn, with an extra shot for potting your own
      colour. The four places earn 4, 2, 1 and 0 points, and the side with more of the seven wins. There are
      two ways to the places:
    </p>
    <ul>
      <li>
        <strong>On time.</strong> When the clock runs out, five last rounds are played. Each colour then
        counts its tiddlies: three for a potted wink, one for a free one, and none for one that is squopped or
        not yet brought in.
      </li>
      <li>
        <strong>By a pot-out.</strong> The first colour to pot all six takes first place, the piles are broken
        up, and the others race for the rest. The winning side also takes a point from the losers.
      </li>
    </ul>
    <h3>Winning the parlour game of 1890</h3>
    <p>
      The first player to pot all six counters wins, or the first partners to pot all twelve. A pot earns
      another shot, and you may not cover a counter on purpose. In variation 1 a counter that stops in the
      ring is dead, and most in the pot wins. In variation 4 everyone has the same number of shots, and the
      highest score on the figure wins. In a progressive game, winners move up a table, and the most wins
      takes it.
    </p>
    ${disclosure("The controls", unlessSimple(controlsTable(DIALS), controlsTable(SIMPLE_DIALS)))}
    ${disclosure("The keys, while the mat has the focus", dataTable("Keys", ["Key", "What it does"], Object.entries(KEYS_HELP)))}
    ${disclosure("The names of the shots", dataTable("Shots", ["Name", "What happened"], named))}
    ${unlessSimple(codeView(import.meta.glob<string>(["../engine/play.ts", "../engine/solver.ts"], { query: "?raw", import: "default" })))}
  </section>`;
}

const MAKERS = { game: gameBoard, practice: practiceBoard };
const boards: Partial<Record<keyof typeof MAKERS, Element>> = {};

function modeLink(name: typeof mode.value, href: string, label: string): Element {
  return html`<a href=${href} data-focus=${name} aria-current=${mode.value === name ? "true" : null}
    >${label}</a
  >`;
}

notebook(
  { page: "board", wide: true },
  html`<nav class="modes" aria-label="Mode">
    ${live(() => [modeLink("game", "#game", "Game"), modeLink("practice", PRACTICE_HASH, "Practice")])}
  </nav>`,
  live(() => (boards[mode.value] ??= untracked(MAKERS[mode.value]))),
  help(),
);
