/** How a check prints a figure. One that misses its target is marked, and the check then exits 1. */

export function report(line: string, passes: boolean): void {
  console.log(line + (passes ? "" : "  MISSED"));
  if (!passes) process.exitCode = 1;
}

export function reportShare(label: string, share: number, passes = true): void {
  report(`  ${label.padEnd(44)}${(100 * share).toFixed(1).padStart(5)}%`, passes);
}
