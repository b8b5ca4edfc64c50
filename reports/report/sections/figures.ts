/** The sections that are mostly figures. */
import { range } from "d3";
import type { FitResult } from "../../../calibration/fit/result.ts";
import type { WinkSize } from "../../../engine/wink.ts";
import { attitudeMapFigure } from "../../figures/attitude/map.ts";
import { correlationsFigure } from "../../figures/correlations.ts";
import { dropFigure, pressFigure, slideFigure, slipFigure } from "../../figures/felt.ts";
import { flightPageCount, flightsFigure } from "../../figures/flights.ts";
import { rotationLawFigure } from "../../figures/rotation-law.ts";
import { shotsOf } from "../../figures/shot-points.ts";
import { paragraphs } from "../html.ts";
import type { Section } from "../section.ts";

export const ROTATION: Section = {
  id: "rotation",
  title: "The rotation law",
  body: ({ result, figure }) => [
    paragraphs(
      "The felt throws the wink with one impulse, a little off its centre. That offset fixes how far the wink turns for " +
        "each millimetre it travels, however hard it is pressed, so shots of one style should fall on one line through the origin.",
    ),
    figure(rotationLawFigure(result)),
  ],
};

/** With more shots than fill these pages, one page shows a sample. */
const MOST_FLIGHT_PAGES = 4;

export const FLIGHTS: Section = {
  id: "flights",
  title: "The flights",
  body({ result, figure }) {
    if (result.rows.every(({ launch }) => launch === null))
      return paragraphs("No shot took part in the fit, so there is no flight to draw.");
    const pages = flightPageCount(result);
    return pages > MOST_FLIGHT_PAGES
      ? figure(flightsFigure(result))
      : range(pages).map((page) => figure(flightsFigure(result, page)));
  },
};

export const FELT: Section = {
  id: "felt",
  title: "The felt",
  body({ result, pairs }) {
    const slides = result.rows.some(({ row }) => row.measured.slideDistance) ? slideFigure(result) : null;
    return pairs(
      [pressFigure(result), dropFigure(result), slides, slipFigure(result)].filter(
        (figure) => figure !== null,
      ),
    );
  },
};

export const CORRELATIONS: Section = {
  id: "correlations",
  title: "Correlations",
  body: ({ result, figure }) => [
    paragraphs(...result.combinations.map(({ explanation }) => explanation)),
    figure(correlationsFigure(result)),
  ],
};

/** In metres. A pot from here is within any player's reach, and its stripes are wide enough to read. */
const MAP_DISTANCE = 0.1;

function commonerWink({ rows }: FitResult): WinkSize {
  const shots = shotsOf(rows);
  return 2 * shots.filter(({ row }) => row.wink === "small").length > shots.length ? "small" : "large";
}

export const ATTITUDE: Section = {
  id: "attitude",
  title: "Landing attitude",
  body: ({ result, figure }) =>
    figure(attitudeMapFigure(result, { size: commonerWink(result), distance: MAP_DISTANCE })),
};
