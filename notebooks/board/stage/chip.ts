import { html } from "../../../workbench/shell/html.ts";
import { paintOf } from "../drawing/palette.ts";

/** A wink in a line of text. It shows the colour's letter unless given another mark. */
export function chip(seat: number, mark = paintOf(seat).letter): HTMLElement {
  const { face, rim, print } = paintOf(seat);
  return html`<span
    class="chip"
    aria-hidden="true"
    style=${{ background: face, borderColor: rim, color: print }}
    >${mark}</span
  >`;
}
