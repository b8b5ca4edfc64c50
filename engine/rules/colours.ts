/** By seat, clockwise. The tournament game uses the first four. */
export const COLOURS = ["blue", "green", "red", "yellow", "orange", "purple", "brown", "black"] as const;
export type Colour = (typeof COLOURS)[number];

export function colourOf(seat: number): Colour {
  return COLOURS[seat]!;
}
