/** One shot of a clip: its strobe picture, its numbers, and what the user can say of it. */
import { computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals-core";
import { least } from "d3";
import {
  DEGREES,
  formatValue,
  MILLIMETRES,
  PURE_NUMBER,
  type DisplayUnit,
} from "../../../calibration/display.ts";
import type { Box, ClipShot, Outline } from "../../../calibration/film/clip.ts";
import type { Estimate, TrackWarning } from "../../../calibration/track/track.ts";
import { capitalised, countOf, listOf } from "../../../engine/words.ts";
import { html, type Content } from "../../../reports/html.ts";
import { live } from "../../../workbench/shell/cells.ts";
import { download } from "../../../workbench/shell/files.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { isPlain } from "../../../workbench/shell/plain.ts";
import { shown, SPEED, SPIN, VERDICTS, warningCell } from "../findings.ts";
import { mediaFor, type About } from "../media.ts";
import { analysisOf, changeClip, changeShots, saidOf, shotsOf, type SaidOfShot } from "./clips.ts";
import { correctFrame } from "./correct-frame.ts";
import {
  captioned,
  cropOf,
  flashesOf,
  reelOf,
  showShot,
  strobeOf,
  type Reel,
  type ShotPicture,
} from "./strobe.ts";

/** Only the shot that was scrubbed last keeps its frames. */
const scrubbed = signal<{ readonly owner: unknown; readonly reel?: Reel } | null>(null);

function readingsOf(shot: ClipShot): [string, Estimate | null | undefined, DisplayUnit][] {
  const [bounce, slide] = [shot.bounces[0], shot.slides[0]];
  if (shot.kind === "drop") {
    return [
      ["Dropped from", bounce?.dropHeight, MILLIMETRES],
      ["Restitution", bounce?.restitution, PURE_NUMBER],
    ];
  }
  if (shot.kind === "slide") {
    return [
      ["Slid", slide?.distance, MILLIMETRES],
      ["Friction", slide?.friction, PURE_NUMBER],
    ];
  }
  return [
    ["Speed", shot.speed, SPEED],
    ["Elevation", shot.elevation, DEGREES],
    ["Spin", shot.spin, SPIN],
  ];
}

/** Where the clip's player would show it: "1:07". */
function timeOf({ file, id }: ClipShot): string {
  const seconds = Math.floor(id / (analysisOf(file).result.value?.fileRate ?? Infinity));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** A warning that the whole clip has is shown once, above the cards. */
function ownWarnings({ file, warnings }: ClipShot): TrackWarning[] {
  const shared = analysisOf(file).result.value?.warnings ?? [];
  return warnings.filter(({ message }) => !shared.some((other) => other.message === message));
}

interface Viewer {
  readonly element: Element;
  /** The frame on show, or undefined for the strobe. */
  frame(): number | undefined;
  picture(): ShotPicture;
}

/** The strobe is made once the card is in sight. The slider's first stop shows it, and the rest show single frames. */
function viewer(shot: ReadonlySignal<ClipShot>, about: About, name: () => string): Viewer {
  const video = computed(() => mediaFor(about)?.video);
  const hasFlight = computed(() => shot.value.outlines.length > 0);
  const inSight = signal(false);
  const width = signal(0);
  const stop = signal(0);
  const strobe = signal<{ photograph: ImageBitmap; crop: Box; flashes: Outline[] } | null>(null);
  const canvas = html<HTMLCanvasElement>`<canvas role="img" width="16" height="10"></canvas>`;
  const reel = computed(() => (scrubbed.value?.owner === canvas ? scrubbed.value.reel : undefined));
  const crop = computed(() => strobe.value?.crop ?? cropOf(shot.value, about));
  const frame = (): number | undefined => shot.value.outlines[stop.value - 1]?.frame;

  function picture(): ShotPicture {
    const [flight, wanted] = [shot.value.outlines, frame()];
    const nearest =
      wanted === undefined ? undefined : least(reel.value?.keys() ?? [wanted], (at) => Math.abs(at - wanted));
    const frames =
      nearest === undefined
        ? (strobe.value?.flashes ?? flashesOf(flight)).map((flash) => flash.frame)
        : [nearest];
    return {
      crop: crop.value,
      photograph: reel.value?.get(nearest ?? -1) ?? strobe.value?.photograph,
      flight,
      winks: flight.filter((outline) => frames.includes(outline.frame)),
    };
  }

  async function scrub(): Promise<void> {
    stop.value = slider.valueAsNumber;
    if (scrubbed.value?.owner === canvas || video.value === undefined) return;
    const earlier = scrubbed.value?.reel;
    scrubbed.value = { owner: canvas };
    earlier?.forEach((bitmap) => bitmap.close());
    const frames = await reelOf(video.value, shot.value.outlines, crop.value);
    if (scrubbed.value.owner === canvas) scrubbed.value = { owner: canvas, reel: frames };
  }

  const slider: HTMLInputElement = html<HTMLInputElement>`<input
    type="range"
    class="scrubber"
    min="0"
    value="0"
    oninput=${() => void attempt(scrub)}
  />`;
  new ResizeObserver(() => (width.value = canvas.clientWidth)).observe(canvas);
  new IntersectionObserver((entries) => (inSight.value ||= entries.some((entry) => entry.isIntersecting)), {
    rootMargin: "50%",
  }).observe(canvas);
  effect(() => {
    const source = video.value;
    if (!source || !inSight.value || !hasFlight.value || strobe.peek()) return;
    const [flashes, box] = untracked(() => [flashesOf(shot.value.outlines), crop.value] as const);
    void attempt(
      async () => (strobe.value = { photograph: await strobeOf(source, flashes, box), crop: box, flashes }),
    );
  });
  effect(() => {
    if (scrubbed.value !== null && scrubbed.value.owner !== canvas) slider.valueAsNumber = stop.value = 0;
  });
  effect(() => {
    const at = frame();
    slider.max = String(shot.value.outlines.length);
    slider.disabled = !hasFlight.value;
    slider.ariaLabel = `Scrub through ${name()}`;
    slider.ariaValueText = at === undefined ? "Strobe picture" : `Frame ${at + 1}`;
    canvas.ariaLabel = `${slider.ariaValueText} of ${name()}, with the fitted wink drawn over it`;
    canvas.ariaBusy = String(
      video.value !== undefined && hasFlight.value && !(at === undefined ? strobe : reel).value,
    );
    if (inSight.value && width.value > 0) showShot(canvas, picture(), width.value);
  });
  return { element: html`<div class="viewer">${canvas}${slider}</div>`, frame, picture };
}

export function shotCard(first: ClipShot, about: About): Element {
  const { file, id } = first;
  const shot = computed(() => shotsOf(file).find((other) => other.id === id) ?? first);
  const said = computed(() => saidOf(file, id));
  const say = (change: SaidOfShot): void => changeShots(file, [[id, change]]);
  const name = (): string => shot.value.name;
  const view = viewer(shot, about, name);

  async function save(): Promise<void> {
    const numbers = readingsOf(shot.value).flatMap(([title, estimate, unit]) =>
      estimate ? [`${title} ${formatValue(estimate.value, estimate.sd, unit)}`] : [],
    );
    const remarks = [about.synthetic && "synthetic", shot.value.verdict !== "ok" && shot.value.verdict];
    const title = [file, name(), ...remarks].filter(Boolean).join(", ");
    const image = await captioned(view.picture(), [title, numbers.join("   ·   ")]);
    if (image) download(`${file.replace(/\.\w+$/, "")} ${name()}.png`, image, "image/png");
  }

  /** A guess is dashed, and a tap makes it the user's word. */
  function label(text: string, tilt: number): Element {
    const isSaid = said.value.tilt === tilt;
    const isGuess =
      said.value.tilt === undefined && shot.value.tilt !== undefined && Math.round(shot.value.tilt) === tilt;
    const element = button(isGuess ? `${text}?` : text, () => say({ tilt: isSaid ? undefined : tilt }), {
      name: `${capitalised(name())} is a ${text.toLowerCase()}`,
    });
    element.ariaPressed = String(isSaid);
    element.classList.toggle("guess", isGuess);
    return element;
  }

  /** A cure's button goes with its warning, so this is the way back. */
  function choicesMade(): Content {
    const { wink, halfTurns, corrections = [] } = said.value;
    const made = [
      wink && `a ${wink} wink`,
      halfTurns !== undefined && `${halfTurns} half turns`,
      corrections.length > 0 && countOf(corrections.length, "corrected frame"),
    ].filter((text) => typeof text === "string");
    if (made.length === 0) return null;
    const forget = (): void => say({ wink: undefined, halfTurns: undefined, corrections: undefined });
    return html`<div class="small">
      Using ${listOf(made)}. ${button("Reset", forget, { look: "quiet", name: `Reset ${name()}` })}
    </div>`;
  }

  function details(): Content {
    const { verdict, kind, potted, wink } = shot.value;
    const { dropped } = said.value;
    const facts = [timeOf(shot.value), `${wink} wink`, potted ? "in the pot" : null].filter(Boolean);
    const heading = html`<header>
      <h4>${capitalised(name())}</h4>
      <span class="small">${facts.join(" · ")}</span>
      <span class="verdict ${dropped ? "" : verdict}">${dropped ? "left out" : VERDICTS[verdict]}</span>
    </header>`;
    const action = (text: string, run: () => unknown, disabled = false): HTMLElement =>
      button(text, run, { look: "quiet", name: `${text}: ${name()}`, disabled });
    const keep = action(dropped ? "Put back" : "Leave out", () => say({ dropped: !dropped }));
    keep.dataset.focus = "keep";
    if (dropped) return [heading, html`<div class="actions"><span class="tools">${keep}</span></div>`];
    const canCorrect =
      mediaFor(about) !== undefined && shot.value.path.length + shot.value.outlines.length > 0;
    return [
      heading,
      isPlain.value
        ? null
        : html`<dl>
            ${readingsOf(shot.value).map(
              ([title, estimate, unit]) =>
                html`<div>
                  <dt>${title}${unit.symbol && ` (${unit.symbol})`}</dt>
                  <dd>${shown(estimate, { ...unit, symbol: "" })}</dd>
                </div>`,
            )}
          </dl>`,
      ownWarnings(shot.value).map((found) =>
        warningCell(found, ({ fps, wink: size, tilt, halfTurns }) =>
          fps === undefined
            ? say({
                wink: size ?? said.value.wink,
                tilt: tilt ?? said.value.tilt,
                halfTurns: halfTurns ?? said.value.halfTurns,
              })
            : changeClip(file, { fps }),
        ),
      ),
      choicesMade(),
      html`<div class="actions">
        ${kind === "shot" ? html`<span class="labels">${label("Pot", 1)}${label("Squop", 0)}</span>` : null}
        <span class="tools">
          ${keep}
          ${isPlain.value ? null : [action("Correct", () => correctFrame(shot.value, view.frame()), !canCorrect), action("Download", save)]}
        </span>
      </div>`,
    ];
  }

  const card = html`<li class="shot">
    ${view.element}
    <div class="shot-body">${live(details)}</div>
  </li>`;
  effect(() => void card.classList.toggle("dropped", said.value.dropped === true));
  return card;
}
