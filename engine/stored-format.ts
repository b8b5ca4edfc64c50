/** How anything that users store (profiles, games, studies, the browser's store) is brought up to today's version. */
import { CONSTANT_NAMES, type ConstantName } from "./constants.ts";

export type Stored = Readonly<Record<string, unknown>>;

/** Turns one version into the next. Its input is not yet validated: pass on whatever is not as expected. */
export type Upgrade = (stored: Stored) => Stored;

/** `upgrades[0]` turns version 1 into 2, and so on, so a format cannot gain a version without an upgrade. */
export function latestVersion(upgrades: readonly Upgrade[]): number {
  return upgrades.length + 1;
}

/** Data with no version, or a newer one, comes back as it is, for the format's schema to refuse. */
export function upgraded(data: unknown, upgrades: readonly Upgrade[]): unknown {
  if (!isStored(data)) return data;
  const upgrade = typeof data.version === "number" ? upgrades[data.version - 1] : undefined;
  if (upgrade === undefined) return data;
  return upgraded({ ...upgrade(data), version: Number(data.version) + 1 }, upgrades);
}

export function isStored(data: unknown): data is Stored {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

/** Every file ever written holds these, so one that lacks any is damaged. Never add to this list. */
const FIRST_CONSTANTS = new Set(
  `squopOffset potOffset squopScatter potScatter feltStiffness energyReturn matRestitution matFriction dragCoefficient
  largeDiameter smallDiameter winkThickness largeMass smallMass matLength matWidth baselineDistance feltThickness
  potHeight potTopDiameter potBaseDiameter potWall
  winkFriction winkRestitution potFriction potRestitution rollingResistance`.split(/\s+/),
);

/** Fills in the constants that were added after a file was written, so that adding one needs no upgrade of its own. */
export function withLaterConstants(stored: unknown, defaultOf: (name: ConstantName) => unknown): unknown {
  if (!isStored(stored)) return stored;
  const missing = CONSTANT_NAMES.filter((name) => !FIRST_CONSTANTS.has(name) && !(name in stored));
  return { ...stored, ...Object.fromEntries(missing.map((name) => [name, defaultOf(name)])) };
}
