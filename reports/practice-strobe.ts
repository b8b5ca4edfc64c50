import { PRIOR_CONSTANTS } from "../engine/constants.ts";
import { flightAtTime, fly } from "../engine/laws/flight.ts";
import { spinRatio } from "../engine/laws/launch.ts";
import { winkOf } from "../engine/wink.ts";

/** The shot in the practice photograph. It is invented, and the same whatever the profile. */
export const PRACTICE = {
  offset: 1.6e-3,
  speed: 1.6,
  elevation: (50 * Math.PI) / 180,
  flashRate: 60,
  rulerLength: 0.2,
} as const;

const PIXELS_PER_METRE = 4600;
const PICTURE = { width: 1500, height: 680 };
const ORIGIN = { x: 170, y: 520 };
/** The wink leaves between the first two flashes, this share of the way from one to the next. */
const RELEASE = 0.3;

function pixel(distance: number, height: number): [x: number, y: number] {
  return [ORIGIN.x + distance * PIXELS_PER_METRE, ORIGIN.y - height * PIXELS_PER_METRE];
}

function line([x1, y1]: readonly number[], [x2, y2]: readonly number[], attributes: string): string {
  return `<line x1="${x1?.toFixed(2)}" y1="${y1?.toFixed(2)}" x2="${x2?.toFixed(2)}" y2="${y2?.toFixed(2)}" ${attributes}/>`;
}

function label([x, y]: readonly number[], text: string, attributes = 'text-anchor="middle"'): string {
  return `<text x="${x?.toFixed(0)}" y="${y?.toFixed(0)}" ${attributes}>${text}</text>`;
}

function flashes(): string[] {
  const wink = winkOf(PRIOR_CONSTANTS, "large");
  const { speed, elevation, offset, flashRate } = PRACTICE;
  const launch = { speed, elevation, spin: speed * spinRatio(wink, offset) };
  const count = Math.floor((fly(PRIOR_CONSTANTS, wink, launch)?.flightTime ?? 0) * flashRate) + 1;
  return Array.from({ length: count }, (_, flash) => {
    const { distance, height, rotation } = flightAtTime(
      PRIOR_CONSTANTS,
      wink,
      launch,
      Math.max(0, (flash - RELEASE) / flashRate),
    );
    const along = (share: number): number[] =>
      pixel(
        distance + share * wink.radius * Math.cos(rotation),
        height - share * wink.radius * Math.sin(rotation),
      );
    const thickness = `stroke-width="${wink.thickness * PIXELS_PER_METRE}"`;
    return [
      line(along(1), along(-1), `class="wink" stroke="#e8e6df" ${thickness}`),
      line(
        along(1),
        along(0.8),
        `stroke="#ff8a3d" stroke-width="${1.8 * wink.thickness * PIXELS_PER_METRE}"`,
      ),
      label(pixel(distance, height + 1.35 * wink.radius), String(flash + 1)),
    ].join("");
  });
}

function ruler(): string[] {
  const below = -0.016;
  const centimetres = Math.round(PRACTICE.rulerLength * 100);
  const ticks = Array.from({ length: centimetres + 1 }, (_, mark) => {
    const tick = line(
      pixel(mark / 100, below),
      pixel(mark / 100, below - (mark % 5 === 0 ? 0.004 : 0.002)),
      'stroke="#c9c6bb" stroke-width="2"',
    );
    return mark % 5 === 0
      ? tick + label(pixel(mark / 100, below - 0.01), `${mark * 10}${mark === centimetres ? " mm" : ""}`)
      : tick;
  });
  return [
    line(
      pixel(0, below),
      pixel(PRACTICE.rulerLength, below),
      'class="ruler" stroke="#c9c6bb" stroke-width="2"',
    ),
    ...ticks,
  ];
}

/** A strobe photograph drawn by the engine, as SVG, with a ruler and a plumb line. */
export function practiceStrobe(): string {
  const { width, height } = PICTURE;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="22" fill="#a9a69c">`,
    `<rect width="${width}" height="${height}" fill="#101211"/>`,
    `<rect y="${ORIGIN.y + 4}" width="${width}" height="16" fill="#274737"/>`,
    line([60, 80], [60, 470], 'class="plumb" stroke="#c9c6bb" stroke-width="2"'),
    label(
      [width / 2, 44],
      `SYNTHETIC: drawn by the engine, not photographed. ${PRACTICE.flashRate} flashes a second.`,
      'fill="#e8bd5c" font-size="26" text-anchor="middle"',
    ),
    ...ruler(),
    ...flashes(),
    "</svg>",
  ].join("\n");
}
