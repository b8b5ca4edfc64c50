/** What to do before there is a clip, in one picture and three steps. */
import { range } from "d3";
import { html } from "../../../reports/html.ts";

const FLASHES = 10;

/** A phone on its side, showing what its camera should see. The winks are placed by eye, and measure nothing. */
function sketch(): Element {
  const element = html`<svg
    viewBox="0 0 320 170"
    role="img"
    aria-label="A phone on its side, with a whole flight in view from the side"
  >
    <rect class="phone" x="3" y="3" width="314" height="164" rx="20" />
    <path class="mat" d="M14 134H306V146a10 10 0 0 1-10 10H24a10 10 0 0 1-10-10Z" />
    <path class="cup" d="M232 100h44l-5 36h-34Z" />
    <circle class="recording" cx="27" cy="27" r="4" />
    <text x="37" y="31">Slow motion</text>
  </svg>`;
  for (const flash of range(FLASHES)) {
    const time = flash / (FLASHES - 1);
    const [x, y] = [48 + 202 * time, 132 - 352 * time + 308 * time ** 2];
    const wink = document.createElementNS("http://www.w3.org/2000/svg", "ellipse");
    const shape = {
      rx: 10,
      ry: 2.6,
      opacity: 0.4 + 0.6 * time,
      transform: `translate(${x} ${y}) rotate(${52 * flash})`,
    };
    for (const [name, value] of Object.entries(shape)) wink.setAttribute(name, String(value));
    element.append(wink);
  }
  return element;
}

export function setUp([what, how]: readonly [what: string, how: string]): Element {
  return html`<div class="set-up">
    ${sketch()}
    <ol>
      <li>
        <strong>Prop the phone</strong> beside the mat, low down, so that whole flights cross the picture.
      </li>
      <li><strong>Film in slow motion,</strong> in good light. You need no ruler and no marks.</li>
      <li><strong>${what}</strong>${how}</li>
    </ol>
  </div>`;
}
