/** The guided start, and the board when it is reached from there, speak without the physicist's terms. */
import { signal } from "@preact/signals-core";

/** Known from the address at first, since a study may fail to open before any page's own code runs. */
export const isPlain = signal(
  /\/start(\.html)?$/.test(location.pathname) || location.hash.includes("view=simple"),
);

const TERMS = /offset|prior|\bsds?\b|_sd\b|χ|chi-squared?|newton|\d\s?N\b|\(N\)/i;

/** On those pages, a message without its sentences that use such a term. Elsewhere, the message as it is. */
export function plainly(message: string): string {
  if (!isPlain.value || !TERMS.test(message)) return message;
  const kept = message.split(/(?<=[.?!]\s|\n)/).filter((sentence) => !TERMS.test(sentence));
  return kept.join("").trim() || "Something needs a closer look. The Calibrate page has the details.";
}
