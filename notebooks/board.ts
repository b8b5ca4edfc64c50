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
import { KEYS_HELP } from "./board/stage/keys.ts";

const DIALS = {
  Force: "How hard the squidger presses. The felt turns it into speed.",
  Aim: "The bearing, clockwise from the top of the screen.",
  Angle: "How steeply the wink leaves the mat.",
  Tilt: "From 0, squop-style with little tumble, to 1, pot-style with a lot.",
  Lean: "Tips the stroke to the right, or below 0 to the left. The wink lands askew, and may curl away.",
  Dig: "On a pile, the share of the energy that goes to the wink beneath.",
  Backspin: "Tumbles the wink backwards, with its leading edge rising first.",
  "Hand scatter": "Makes each stroke stray a little from the one you set, as a real hand does.",
  "Trial shots": "Dots show where the winks stopped when the engine tried your stroke.",
};

export function help(): Element {
  const named = Object.entries(SHOT_NAMES).map(([name, meaning]) => [capitalised(name), meaning]);
  return html`<section class="board-help">
    <h2>How to play</h2>
    <p>
      Pick one of your winks, then point at the pot, at a wink to squop, or at a spot to stop near. The board
      works out the aim and the force. The sight shows where the wink will first touch and how it will be
      turned: drag it, or use the sliders, to adjust. Drag the felt to pan, and scroll or pinch to zoom.
    </p>
    <p>
      In the tournament game, blue and red play green and yellow. A potted wink scores three and a free one
      scores one. A covered wink is squopped: it scores nothing and cannot be played. It is drawn hatched, and
      the tags beside a pile list its winks from the top down.
    </p>
    ${disclosure("The controls", dataTable("Controls", ["Control", "What it does"], Object.entries(DIALS)))}
    ${disclosure("The keys, while the mat has the focus", dataTable("Keys", ["Key", "What it does"], Object.entries(KEYS_HELP)))}
    ${disclosure("The names of the shots", dataTable("Shots", ["Name", "What happened"], named))}
    ${codeView(import.meta.glob<string>(["../engine/play.ts", "../engine/solver.ts"], { query: "?raw", import: "default" }))}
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
