import { randomLcg, randomNormal } from "d3-random";

export interface Random {
  /** Uniform on [low, high). */
  uniform(low?: number, high?: number): number;
  normal(mean?: number, sd?: number): number;
}

/**
 * A stream named by its parts, such as (seed, "bootstrap", 17). Give each sample its own stream,
 * and a result cannot depend on how the samples were shared among workers.
 */
export function seededRandom(...parts: readonly (number | string)[]): Random {
  const source = randomLcg(hash(parts.join("/")) / 2 ** 32);
  const standardNormal = randomNormal.source(source)();
  return {
    uniform: (low = 0, high = 1) => low + (high - low) * source(),
    normal: (mean = 0, sd = 1) => mean + sd * standardNormal(),
  };
}

/** FNV-1a, then an avalanche: the generator's first draws are nearly equal for neighbouring seeds. */
function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  }
  state = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
  state = Math.imul(state ^ (state >>> 13), 0xc2b2ae35);
  return (state ^ (state >>> 16)) >>> 0;
}
