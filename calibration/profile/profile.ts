import {
  CONSTANT_SPECS,
  mapConstants,
  type ConstantName,
  type ConstantSpec,
  type Constants,
  type ConstantUnit,
  type FeltModel,
  type FittedName,
  type FlightModel,
} from "../../engine/constants.ts";
import type { Provenance } from "../../engine/provenance.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { listOf } from "../../engine/words.ts";
import { clamp } from "../inference/vectors.ts";

export const PROFILE_FORMAT = "winkbench-profile";
export const PROFILE_VERSION = 3;

export interface Sourced {
  readonly value: number;
  /** Null when nothing says how sure the value is. */
  readonly sd: number | null;
  readonly provenance: Provenance;
  readonly source: string;
}

export interface ProfileConstant extends Sourced {
  readonly unit: ConstantUnit;
}

export interface Covariance {
  readonly names: readonly FittedName[];
  readonly matrix: readonly (readonly number[])[];
}

export interface FittedSheet {
  readonly file: string;
  readonly sha256: string;
  readonly rows: number;
}

/** A fit's warning that the model does not fit its rows. It stands while any value from that fit does. */
export interface Misfit {
  readonly message: string;
  readonly constants: readonly FittedName[];
}

/** What the energy return and the drag coefficient were fitted with, so that they can follow a change of mass. */
export interface FittedMasses {
  readonly largeMass: number;
  readonly smallMass: number;
  /** The share of the forces that were measured on large winks. */
  readonly largeShare: number;
  readonly energyReturn: number;
}

export const OFFSET_NAMES = ["squopOffset", "potOffset", "squopScatter", "potScatter"] as const;
export type OffsetName = (typeof OFFSET_NAMES)[number];

/** Offsets that hold for one named squidger, one size of wink, or both, in place of the profile's own. */
export interface OffsetSet {
  readonly squidger?: string;
  readonly wink?: WinkSize;
  readonly constants: Readonly<Partial<Record<OffsetName, ProfileConstant>>>;
}

export const LONGEST_NAME = 255;
/** Far more than a club owns, and few enough to keep a profile under its limit of size. */
export const MOST_OFFSET_SETS = 300;

/** One mat and one player. */
export interface Profile {
  readonly format: typeof PROFILE_FORMAT;
  readonly version: number;
  readonly name: string;
  readonly model: FlightModel;
  /** Linear if absent. */
  readonly felt?: FeltModel;
  readonly constants: Readonly<Record<ConstantName, ProfileConstant>>;
  /** A measured η/K, in m/Pa. It sets how far shots go, so it outlives a change of stiffness. */
  readonly returnPerStiffness: Sourced | null;
  readonly covariance: Covariance;
  readonly fittedFrom: readonly FittedSheet[];
  readonly misfits?: readonly Misfit[];
  readonly fittedMasses?: FittedMasses;
  readonly offsets?: readonly OffsetSet[];
}

export function priorConstant({ value, unit, provenance, source }: ConstantSpec): ProfileConstant {
  return { value, sd: null, unit, provenance, source };
}

/** Where every new profile starts: the priors, never another mat's values. */
export function priorProfile(name = "Priors"): Profile {
  return {
    format: PROFILE_FORMAT,
    version: PROFILE_VERSION,
    name,
    model: "vacuum",
    constants: mapConstants((constant) => priorConstant(CONSTANT_SPECS[constant])),
    returnPerStiffness: null,
    covariance: { names: [], matrix: [] },
    fittedFrom: [],
  };
}

export function constantsOf(profile: Profile): Constants {
  const { model, felt } = profile;
  return { ...mapConstants((name) => profile.constants[name].value), model, ...(felt && { felt }) };
}

/** For whatever predicts from the profile to repeat: one sentence or two for each misfit that still stands. */
export function misfitNotices({ misfits = [] }: Profile): string[] {
  return misfits.map(({ message, constants }) => {
    const titles = listOf(constants.map((name) => CONSTANT_SPECS[name].title.toLowerCase()));
    return `Predictions may be off by more than their error bars. The fit that gave the ${titles} warned: ${message}`;
  });
}

/** The covariance of those constants that are kept. */
export function covarianceAmong(
  { names, matrix }: Covariance,
  isKept: (name: FittedName) => boolean,
): Covariance {
  const keeps = (_: unknown, index: number): boolean => isKept(names[index]!);
  return { names: names.filter(keeps), matrix: matrix.filter(keeps).map((row) => row.filter(keeps)) };
}

/** Zero where either is absent or exact. */
export function correlationOf(matrix: Covariance["matrix"], line: number, column: number): number {
  const scale = Math.sqrt((matrix[line]?.[line] ?? 0) * (matrix[column]?.[column] ?? 0));
  return scale > 0 ? clamp(matrix[line]![column]! / scale, -1, 1) : 0;
}

export function correlationBetween(
  { names, matrix }: Covariance,
  first: FittedName,
  second: FittedName,
): number {
  return first === second ? 1 : correlationOf(matrix, names.indexOf(first), names.indexOf(second));
}
