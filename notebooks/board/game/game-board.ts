import { computed, effect } from "@preact/signals-core";
import { SIZE_NAMES } from "../../../engine/game/shots.ts";
import { constants } from "../../../workbench/shell/study.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { fileButton } from "../../../workbench/shell/files.ts";
import { html } from "../../../reports/html.ts";
import { button, buttons } from "../../../workbench/shell/inputs.ts";
import { calibrationNote } from "../in-play.ts";
import { turnButton } from "../stage/controls.ts";
import { board, stage } from "../stage/stage.ts";
import { hint, isHinting, startComputer } from "./computer.ts";
import { loadFromFile, saveToFile } from "./files.ts";
import { gameLog } from "./log.ts";
import { gameSession, isPersonsTurn, passTurn, replay, shown, takeBack, turn, game } from "./play.ts";
import { scoreCard } from "./score.ts";
import { setUpGame } from "./set-up.ts";
import { gameStatus, lastMoveInWords } from "./status.ts";
import { titleOf } from "./names.ts";

export function gameBoard(): Element {
  startComputer();
  const hintButton = turnButton("Hint", hint, () => isPersonsTurn.value);
  effect(() => void (hintButton.ariaBusy = String(isHinting.value)));
  const passButton = turnButton("Pass", passTurn, () => isPersonsTurn.value && turn.value!.canPass, {
    once: true,
  });
  effect(() => void (passButton.hidden = game.value.setup.rules !== "etwa"));
  const hasOtherSizes = computed(() =>
    SIZE_NAMES.some((name) => game.value.equipment[name] !== constants.value[name]),
  );

  return board(
    stage(gameSession, { status: gameStatus(), caption: lastMoveInWords, actions: [hintButton, passButton] }),
    "The game",
    buttons(
      button("New game", setUpGame),
      button("Undo", takeBack, { disabled: () => game.value.moves.length === 0 }),
      button("Replay", () => replay(), {
        disabled: () => !game.value.moves.some(({ kind }) => kind === "shot"),
      }),
      button("Save", saveToFile),
      fileButton({
        label: "Load",
        accept: ".json,application/json",
        onFiles: ([file]) => loadFromFile(file!),
      }),
    ),
    live(() => html`<h2>${titleOf(game.value.setup)}</h2>`),
    live(() => scoreCard(shown.value)),
    calibrationNote(gameSession, () =>
      hasOtherSizes.value ? "The mat, pot and winks keep the sizes that this game began with." : null,
    ),
    gameLog(),
  );
}
