import { distance, labelOf } from "../../../engine/rules/table.ts";
import { listOf } from "../../../engine/words.ts";
import type { PlacedWink, ShotOutcome } from "../../../engine/scene.ts";
import { inMillimetres } from "../session/preview.ts";
import { unpottedIn, winkIn, type Position } from "../position.ts";
import { positionAt } from "./layout.ts";

/** Such as "came down at 41 mm, and stopped at 52 mm on green 1". Distances are from the wink's start. */
export function describeOutcome(before: Position, id: number, { scene, events }: ShotOutcome): string {
  const after = positionAt(before.constants, scene);
  const others = unpottedIn(before).filter((wink) => wink.id !== id);
  return [
    fateOfPlayed(before, after, id, events),
    ...others.flatMap((wink) => fateOfOther(after, wink) ?? []),
  ].join("; ");
}

/** Metres. A wink that moves less is not worth a mention. */
const NOTICEABLE = 0.01;

function fateOfOther(after: Position, { id, position }: PlacedWink): string | null {
  const rest = winkIn(after, id);
  if (rest === undefined) return `${labelOf(id)} left the mat`;
  if (after.potted.includes(id)) return `${labelOf(id)} was potted`;
  const travel = distance(position, rest.position);
  return travel < NOTICEABLE ? null : `${labelOf(id)} went ${inMillimetres(travel)}`;
}

function fateOfPlayed(before: Position, after: Position, id: number, events: ShotOutcome["events"]): string {
  if (after.potted.includes(id)) return "potted";
  const start = winkIn(before, id)!.position;
  const own = events.filter(({ wink }) => wink === id);
  const impact = own.find((event) => event.kind === "impact");
  const rest = winkIn(after, id);
  const covered = after.squops.filter(({ upper }) => upper === id).map(({ lower }) => labelOf(lower));
  const ending = rest
    ? `stopped at ${inMillimetres(distance(start, rest.position))}${covered.length > 0 ? ` on ${listOf(covered)}` : ""}`
    : "left the mat";
  if (own.some(({ kind }) => kind === "leave-pot")) return `bounced out of the pot, and ${ending}`;
  if (impact === undefined) return ending;
  const met = impact.surface === "pot" ? "hit the pot" : "came down";
  return `${met} at ${inMillimetres(distance(start, impact.position))}, and ${ending}`;
}
