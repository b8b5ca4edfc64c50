import {
  CONSTANT_SPECS,
  mapConstants,
  type ConstantName,
  type Constants,
  type ConstantUnit,
  type FittedName,
  type FlightModel,
} from "../../engine/constants.ts";
import type { Provenance } from "../../engine/provenance.ts";

export const PROFILE_FORMAT = "winkbench-profile";
export const PROFILE_VERSION = 1;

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

/** One mat and one player. */
export interface Profile {
  readonly format: typeof PROFILE_FORMAT;
  readonly version: typeof PROFILE_VERSION;
  readonly name: string;
  readonly model: FlightModel;
  readonly constants: Readonly<Record<ConstantName, ProfileConstant>>;
  /** A measured η/K, in m/Pa. It sets how far shots go, so it outlives a change of stiffness. */
  readonly returnPerStiffness: Sourced | null;
  readonly covariance: Covariance;
  readonly fittedFrom: readonly FittedSheet[];
}

export function priorConstant(name: ConstantName): ProfileConstant {
  const { value, unit, provenance, source } = CONSTANT_SPECS[name];
  return { value, sd: null, unit, provenance, source };
}

/** Where every new profile starts: the priors, never another mat's values. */
export function priorProfile(name = "Priors"): Profile {
  return {
    format: PROFILE_FORMAT,
    version: PROFILE_VERSION,
    name,
    model: "vacuum",
    constants: mapConstants(priorConstant),
    returnPerStiffness: null,
    covariance: { names: [], matrix: [] },
    fittedFrom: [],
  };
}

export function constantsOf(profile: Profile): Constants {
  return { ...mapConstants((name) => profile.constants[name].value), model: profile.model };
}
