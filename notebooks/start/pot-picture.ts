import { range } from "d3";
import { svg } from "htl";
import type { Content } from "../../reports/html.ts";
import "./pot-picture.css";

const FLASHES = 9;

/** A wink tumbling into the pot. It is placed by eye, and measures nothing. */
export function potPicture(): Content {
  const flashes = range(1, FLASHES + 1).map((flash) => {
    const time = flash / FLASHES;
    const [x, y] = [52 + 200 * time, 134 - 372 * time + 312 * time ** 2];
    const transform = `translate(${x} ${y}) rotate(${47 * flash})`;
    return svg`<ellipse class="flying" rx="13" ry="3.6" opacity=${0.2 + 0.8 * time ** 2} transform=${transform} style=${`animation-delay: ${70 * flash}ms`} />`;
  });
  return svg`<svg class="pot-picture" viewBox="0 0 320 160" role="img" aria-label="A wink tumbling into the pot">
    <rect class="felt" x="4" y="128" width="312" height="28" rx="14" />
    <ellipse class="squidger" rx="24" ry="5" transform="translate(27 119) rotate(52)" />
    <ellipse class="waiting" cx="54" cy="140" rx="13" ry="3.6" />
    <ellipse class="resting" cx="150" cy="145" rx="10" ry="3" />
    <path class="cup" d="M226 96q8 22 6 44q24 8 48 0q-2-22 6-44Z" />
    <ellipse class="mouth" cx="256" cy="96" rx="30" ry="6" />
    ${flashes}
  </svg>`;
}
