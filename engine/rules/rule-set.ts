import type { Point } from "../shadow.ts";
import type { Announce, RuleId } from "./citations.ts";
import type { ShotEffect } from "./effect.ts";
import { land, newSquops, type Customs, type Landing } from "./landing.ts";
import { nameShot, namesInWords, type Intent, type ShotName, type Viewpoint } from "./shot-names.ts";
import { labelOf, type Table } from "./table.ts";
import { capitalised } from "../words.ts";

export const LEVELS = ["novice", "club", "champion"] as const;
export type Level = (typeof LEVELS)[number];
export const PLAYERS = ["person", ...LEVELS] as const;
export type Player = (typeof PLAYERS)[number];

/** Reconstructed. Without a clock, play stops after this many rounds in which nothing is potted. */
export const STALEMATE_ROUNDS = 20;

export type Action =
  | { readonly kind: "shot"; readonly wink: number; readonly effect: ShotEffect; readonly intent?: Intent }
  | { readonly kind: "pass" }
  | { readonly kind: "nominate"; readonly nominated: number };

/** How many winks a shot potted, and how many new squops it made. */
export interface Tally {
  readonly pots: number;
  readonly squops: number;
}

/** Where the rules write what happened. A shot in the squidge-off has no name and no tally. */
export interface Minutes {
  readonly shot: (names: readonly ShotName[], text: string, tally: Tally | null) => void;
  readonly ruling: Announce;
}

/** A colour that lost its latest turn or shot. `why` completes "Red was skipped: ". */
export interface Skip {
  readonly seat: number;
  readonly why: string;
}

export interface Choices {
  /** Why it is this colour's shot, as a sentence, and the rule behind it. */
  readonly reason: string;
  readonly rule: RuleId;
  /** The ids of the winks that may be played. Empty only while a colour has to be nominated. */
  readonly winks: readonly number[];
  readonly canPass: boolean;
  /** The seats whose colours may be nominated for a free shot. */
  readonly nominations: readonly number[];
}

export type Ending =
  "rounds" | "pot-out" | "all-squopped" | "stalemate" | "all-in" | "most-in" | "figure" | "progressive";

export interface Result {
  readonly ending: Ending;
  /** Such as "blue and red", "green" or "player 3"; "tie" when the lead is shared. */
  readonly winner: string;
  /** By colour; in a progressive game, by player. */
  readonly gamePoints: Readonly<Record<string, number>>;
  readonly summary: string;
}

export interface Line {
  readonly seat: number;
  readonly from: Point;
  readonly to: Point;
}

export interface FigurePart {
  readonly score: number;
  readonly outline: readonly Point[];
  /** Where to print the score. */
  readonly label: Point;
}

/** What is drawn on the mat, in metres from the middle of the pot. */
export interface Markings {
  /** Baselines or starting lines. */
  readonly lines: readonly Line[];
  readonly ringRadius: number | null;
  readonly figure: readonly FigurePart[];
}

/** Lands a shot, and minutes it by name before the rulings that it needed. */
export function landAndName(
  table: Table,
  { wink, effect, intent }: Extract<Action, { kind: "shot" }>,
  customs: Customs,
  viewpoint: Viewpoint,
  minutes: Minutes,
): Landing {
  const rulings: Parameters<Announce>[] = [];
  const landing = land(table, wink, effect, customs, (...ruling) => rulings.push(ruling));
  const names = nameShot(landing, viewpoint, intent);
  const text = `${capitalised(labelOf(wink))}: ${namesInWords(names)}.`;
  minutes.shot(names, text, { pots: landing.potted.length, squops: newSquops(landing).length });
  for (const ruling of rulings) minutes.ruling(...ruling);
  return landing;
}

/** A state being worked on. It is a shallow copy, so its fields are replaced and never changed in place. */
export type Draft<State> = { -readonly [Key in keyof State]: State[Key] };
