/** Players count in rounds of ten, and measure in centimetres. */

export const TRIES_A_ROUND = 10;
export const CENTIMETRE = 0.01;
