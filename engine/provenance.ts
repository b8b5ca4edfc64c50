export const PROVENANCES = [
  "documented",
  "qualified",
  "measured",
  "derived",
  "calibrated",
  "reconstructed",
] as const;

export type Provenance = (typeof PROVENANCES)[number];

export const PROVENANCE_MEANINGS: Record<Provenance, string> = {
  documented: "A source states it of this exact thing.",
  qualified: "A source states it of something adjacent, or it was fitted with a caveat.",
  measured: "Read from an instrument.",
  derived: "Worked out from other values by stated algebra.",
  calibrated: "Fitted to measurements.",
  reconstructed: "No source: invented, and declared as such.",
};
