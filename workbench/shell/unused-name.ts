/** `name`, or if that is taken, the first of `numbered(2)`, `numbered(3)`… that is not. */
export function unusedName(
  name: string,
  taken: readonly string[],
  numbered: (number: number) => string,
): string {
  let candidate = name;
  for (let number = 2; taken.includes(candidate); number++) candidate = numbered(number);
  return candidate;
}
