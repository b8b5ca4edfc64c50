import { signal } from "@preact/signals-core";
import { MILLIMETRES } from "../../../calibration/display.ts";
import { labelOf } from "../../../engine/rules/table.ts";
import { SEATS } from "../../../engine/rules/tournament/state.ts";
import { colourOf } from "../../../engine/rules/colours.ts";
import { capitalised } from "../../../engine/words.ts";
import { WINK_SIZES, type WinkSize } from "../../../engine/wink.ts";
import { constants } from "../../../workbench/shell/study.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { type Content, html } from "../../../reports/html.ts";
import {
  button,
  buttons,
  checkbox,
  given,
  numberInput,
  select,
  linked,
} from "../../../workbench/shell/inputs.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { profileNote } from "../profile-note.ts";
import { stage } from "../stage/stage.ts";
import { besideChooser } from "./beside.ts";
import { DRILLS, followLink } from "./drills.ts";
import { nextWink, without, withWink } from "./layout.ts";
import {
  arrange,
  clearTries,
  earlierLayouts,
  lastShot,
  layout,
  practiceSession,
  putsBack,
  replay,
  takeBack,
  tries,
} from "./play.ts";

export function practiceBoard(): Element {
  void attempt(followLink);
  addEventListener("hashchange", () => void attempt(followLink));
  const status = html`<div class="turn">
    <p class="headline"><strong>Practice</strong></p>
    <p>Point at the pot, a wink or a spot to aim. Drag a wink to move it.</p>
  </div>`;
  const caption = (): string | null => {
    const [latest] = tries.value;
    return latest && lastShot.value ? `Try ${latest.number}: ${latest.told}.` : null;
  };
  const hasPot = linked(
    () => layout.value.pot,
    (pot) => arrange({ ...layout.value, pot }),
  );
  return html`<div class="board">
    ${stage(practiceSession, { status, caption, actions: button("Replay", replay, { disabled: () => lastShot.value === null }) })}
    <aside aria-label="Practice">
      <h2>Set up a shot</h2>
      ${buttons(
        Object.entries(DRILLS).map(([name, setUp]) =>
          button(name, setUp, { name: `Set up: ${name.toLowerCase()}` }),
        ),
        button("Undo", takeBack, { disabled: () => earlierLayouts.value.length === 0 }),
      )}
      ${winkAdder()} ${live(winkMover)}
      <div class="switches">
        ${checkbox(hasPot, "Pot")}${checkbox(putsBack, "Put winks back after a shot")}
      </div>
      ${besideChooser()} ${profileNote()}
      <section class="log" aria-label="Tries" tabindex="0">${live(triesList)}</section>
    </aside>
  </div>`;
}

function winkAdder(): Element {
  const kinds = SEATS.flatMap((seat) =>
    WINK_SIZES.map((size): [{ seat: number; size: WinkSize }, string] => [
      { seat, size },
      `${capitalised(size)} ${colourOf(seat)}`,
    ]),
  );
  let kind = kinds[WINK_SIZES.length]![0];
  const add = (): void => {
    const wink = nextWink(constants.value, layout.value, kind.seat, kind.size);
    arrange(withWink(layout.value, wink));
    toMove.value = wink.id;
  };
  return html`<div class="row">
    ${select(
      given(kind, (chosen) => (kind = chosen)),
      "New wink",
      kinds,
    )}${button("Add", add, { name: "Add the wink" })}
  </div>`;
}

const toMove = signal<number | null>(null);

/** Exact placing, which is also the way to move a wink by keyboard. Lengths are from the middle of the mat. */
function winkMover(): Content {
  const winks = layout.value.winks.toSorted((a, b) => a.id - b.id);
  const wink = winks.find(({ id }) => id === toMove.value) ?? winks[0];
  if (wink === undefined) return null;
  const coordinate = (label: string, axis: "x" | "y", side: number): Element => {
    const most = Math.floor(side / 2 / MILLIMETRES.size);
    // Moved after the event, so that a Tab out of the field has reached the next before the form is rebuilt.
    const move = (value: number): unknown =>
      setTimeout(
        () =>
          void attempt(() => practiceSession.move?.(wink.id, { ...wink, [axis]: value * MILLIMETRES.size })),
      );
    return numberInput(given(Math.round(wink[axis] / MILLIMETRES.size), move), {
      label,
      min: -most,
      max: most,
    });
  };
  return html`<div class="row">
    ${select(
      given(wink.id, (id) => (toMove.value = id)),
      "Move",
      winks.map(({ id }) => [id, capitalised(labelOf(id))] as const),
    )}
    ${coordinate("x (mm)", "x", constants.value.matLength)}
    ${coordinate("y (mm)", "y", constants.value.matWidth)}
    ${button("Remove", () => arrange(without(layout.value, wink.id)))}
  </div>`;
}

function triesList(): Content {
  if (tries.value.length === 0)
    return html`<p class="small">Each try is listed here. Distances are from the wink’s start.</p>`;
  const rows = tries.value.map(
    ({ number, force, told, beside }) =>
      html`<li>
        <div>
          <p><strong>Try ${number}</strong>, ${force.toFixed(2)} N: ${told}.</p>
          ${beside && html`<p class="ghost">${beside}</p>`}
        </div>
      </li>`,
  );
  return [
    html`<ol>
      ${rows}
    </ol>`,
    button("Clear the tries", clearTries, { look: "quiet" }),
  ];
}
