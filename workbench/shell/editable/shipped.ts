/**
 * The cells that a page ships with are one JavaScript file, which the compiler checks and the page reads as text.
 * A line `// %% name` starts each. What stands above the first only tells the compiler what is in scope.
 */
export function shippedCells(file: string): Map<string, string> {
  const [, ...parts] = file.replaceAll("\r\n", "\n").split(/^\/\/ %% (.+)$/m);
  return new Map(parts.flatMap((name, index) => (index % 2 === 0 ? [[name, parts[index + 1]!.trim()]] : [])));
}
