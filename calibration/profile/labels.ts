import type { Provenance } from "../../engine/provenance.ts";

/** Something that rests on measurements of this very thing, and that a later sheet must not spoil. */
export function isTrusted(provenance: Provenance): boolean {
  return provenance !== "qualified" && provenance !== "reconstructed";
}

/** The label of a value fitted to things with these labels. */
export function fittedLabel(provenances: Iterable<Provenance>): Provenance {
  const labels = new Set(provenances);
  if (labels.size === 0 || labels.has("reconstructed")) return "reconstructed";
  return labels.has("qualified") ? "qualified" : "calibrated";
}

/** A source names a sheet without its folder, so that it reads the same from wherever the fit was run. */
export function sheetName(file: string): string {
  return file.slice(Math.max(file.lastIndexOf("/"), file.lastIndexOf("\\")) + 1);
}

export function cites(source: string, file: string): boolean {
  return source.includes(` ${sheetName(file)}`);
}
