/** English lists and counts, for every message in the project. */

const CONJUNCTION = new Intl.ListFormat("en-GB");

/** "a, b and c"; past `most` items, "a, b and 40 more". */
export function listOf(items: readonly (string | number)[], most = Infinity): string {
  const shown = items.slice(0, most).map(String);
  if (items.length > most) shown.push(countOf(items.length - most, "more", "more"));
  return CONJUNCTION.format(shown);
}

/** A list that may be as long as a user's file: its first few items, and a count of the rest. */
export function listSome(items: readonly (string | number)[], most = 8): string {
  return listOf(items, most);
}

/** "1 shot", "10,000 shots". */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString("en-GB")} ${count === 1 ? noun : plural}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
