/** Short enough to read out or type in. */
export const LARGEST_SEED = 999_999;

export function freshSeed(): number {
  return 1 + Math.floor(Math.random() * LARGEST_SEED);
}
