import { countOf } from "../../../engine/words.ts";
import { LARGEST_SAVED_GAME, loadGame, saveGame } from "../../../engine/game/saved-game.ts";
import { resultOf } from "../../../engine/game/view.ts";
import { InputError, messageOf } from "../../../engine/input-error.ts";
import { type Content, html } from "../../../reports/html.ts";
import { confirmed } from "../../../workbench/shell/notify.ts";
import { download } from "../../../workbench/shell/files.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { replace, game } from "./play.ts";
import { titleOf } from "./names.ts";

export function saveToFile(): void {
  const { setup, moves } = game.value;
  download(
    `winkbench-game-${setup.seed}-move-${moves.length}.json`,
    saveGame(game.value),
    "application/json",
  );
}

/** Null when there is nothing to lose. */
export function replacementWarning(): Content {
  const { length } = game.value.moves;
  if (length === 0 || resultOf(game.value) !== null) return null;
  return html`<p class="replacing">
    This replaces the game in progress, which has had ${countOf(length, "move")}.
    ${button("Save it first", saveToFile, { look: "quiet" })}
  </p>`;
}

export async function loadFromFile(file: File): Promise<void> {
  // One character past the limit is enough for the reader to refuse it, and a huge file is never read whole.
  const text = await file.slice(0, LARGEST_SAVED_GAME + 1).text();
  let loaded;
  try {
    loaded = loadGame(text, file.name);
  } catch (problem) {
    throw new InputError(`${messageOf(problem)} The game in progress is kept.`);
  }
  const warning = replacementWarning();
  const summary = html`<p>${titleOf(loaded.setup)}, after ${countOf(loaded.moves.length, "move")}.</p>`;
  if (warning === null || (await confirmed("Load this game?", [summary, warning], "Load it")))
    replace(loaded);
}
