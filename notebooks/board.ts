import { untracked } from "@preact/signals-core";
import { live } from "../workbench/shell/cells.ts";
import { html } from "../workbench/shell/html.ts";
import { notebook } from "../workbench/shell/page.ts";
import { PRACTICE_HASH } from "../workbench/shell/practice-link.ts";
import "./board/board.css";
import { gameBoard } from "./board/game/game-board.ts";
import { help } from "./board/help.ts";
import { mode } from "./board/mode.ts";
import { practiceBoard } from "./board/practice/practice-board.ts";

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
