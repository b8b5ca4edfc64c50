/** A browser shows an SVG title late, only on the mark itself, and never to a finger. This shows it at once. */
import { least } from "d3";
import { html } from "../../reports/html.ts";

/** Pixels: about half a fingertip. */
const REACH = 20;
const MARGIN = 8;

const tip = html`<div class="point-tip" role="tooltip" hidden></div>`;

const hide = (): void => void (tip.hidden = true);
addEventListener("scroll", hide, { capture: true, passive: true });
addEventListener("pointerdown", hide, true);
addEventListener("keydown", hide);

function showNearest(plot: HTMLElement, { clientX, clientY }: PointerEvent): void {
  const points = Array.from(plot.querySelectorAll(":is(circle, path) > title"), (title) => {
    const { left, top, width, height } = title.parentElement!.getBoundingClientRect();
    const [x, y] = [left + width / 2, top + height / 2];
    return { text: title.textContent, x, y, distance: Math.hypot(x - clientX, y - clientY) };
  });
  const nearest = least(points, ({ distance }) => distance);
  if (nearest === undefined || nearest.distance > REACH) return hide();
  document.body.append(tip);
  tip.textContent = nearest.text;
  tip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const farthest = document.documentElement.clientWidth - width - MARGIN;
  tip.style.left = `${Math.max(MARGIN, Math.min(nearest.x - width / 2, farthest))}px`;
  tip.style.top = `${nearest.y > height + 2 * MARGIN ? nearest.y - height - MARGIN : nearest.y + REACH}px`;
}

/** Hovering or tapping near a point of any figure in `plot` shows the point's title. */
export function pointTips(plot: HTMLElement): void {
  for (const type of ["pointermove", "pointerdown"] as const)
    plot.addEventListener(type, (event) => showNearest(plot, event));
  plot.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && hide());
}
