import { computed, effect } from "@preact/signals-core";
import { resultOf, skipsOf, standingsOf, type Turn } from "../../../engine/game/view.ts";
import { colourOf } from "../../../engine/rules/colours.ts";
import { capitalised } from "../../../engine/words.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { type Content, html } from "../../../reports/html.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { chip } from "../drawing/palette.ts";
import { clock, isPaused, isPersonsTurn, nominateColour, shown, turn } from "./play.ts";
import { PLAYER_NAMES } from "./names.ts";

export function gameStatus(): Content {
  const reading = computed(() => {
    const standings = standingsOf(shown.value);
    if (turn.value === null) return "";
    return standings ? `Sitting ${standings.sitting}, table ${standings.table}` : (clock.value?.text ?? "");
  });
  const isStoppable = computed(
    () =>
      isPaused.value ||
      clock.value?.ticking === true ||
      (turn.value !== null && turn.value.player !== "person"),
  );
  const pauseButton = button("Pause", () => (isPaused.value = !isPaused.value), { look: "quiet" });
  effect(() => {
    pauseButton.textContent = isPaused.value ? "Resume" : "Pause";
    pauseButton.ariaLabel = `${pauseButton.textContent} the game`;
  });
  const pause = live(() => (isStoppable.value ? pauseButton : null));
  return [
    html`<div class="turn" role="status" aria-label="Turn">
      ${live(() => (turn.value ? whoseTurn(turn.value) : finalResult()))}
    </div>`,
    html`<div class="clock">
      <span role="timer" aria-label="Clock">${live(() => reading.value)}</span>${pause}
    </div>`,
  ];
}

function whoseTurn({ seat, name, colour, player, reason, citation, nominations }: Turn): Content {
  const who = name === colour ? capitalised(name) : `${capitalised(name)} (${colour})`;
  const choices = isPersonsTurn.value ? nominations : [];
  return [
    html`<p class="headline">
      ${chip(seat)}<strong>${who} to play</strong>
      <span>${player === "person" ? "Your shot" : PLAYER_NAMES[player]}</span>
    </p>`,
    html`<p>
      ${skipsOf(shown.value).map((skip) => html`<span class="skipped">${skip} </span>`)}${reason}
      <cite>${citation}</cite>
    </p>`,
    choices.map((each) => button(`Nominate ${colourOf(each)}`, () => nominateColour(each))),
  ];
}

function finalResult(): Content {
  return [
    html`<p class="headline"><strong>Game over</strong></p>`,
    html`<p>${resultOf(shown.value)?.summary}</p>`,
  ];
}

/** The latest entry that names a shot or a pass, for those who cannot see the log beside the mat. */
export function lastMoveInWords(): string | null {
  const { log, moves } = shown.value;
  return log.find(({ move }) => move === moves.length - 1)?.text ?? null;
}
