/** The digitiser's state: what a click marks, on which frame, and how to take it back. */
import { batch, computed, effect, signal } from "@preact/signals-core";
import { mean } from "d3";
import type { Position } from "../../../calibration/track/track.ts";
import { PRACTICE } from "../../../reports/practice-strobe.ts";
import { linked } from "../../../workbench/shell/inputs.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { isSame, mediaFor, openPractice, type Media } from "../media.ts";
import type { Mark, Subject } from "../stage.ts";
import { choice, chosen } from "./analyses.ts";
import { addEntry, changeEntry, entries, isFinished, withoutCuts, type Clicks } from "./entries.ts";

export type Tool = "ruler" | "plumb" | "rim" | "centre";

/** What a click marks: an end of the ruler or of the plumb line, or the wink in one frame. */
interface Target {
  readonly tool: Tool;
  readonly frame: number;
}

/** Ten marks this many seconds apart span a usual flight. */
const MARK_INTERVAL = 0.021;
/** A file that plays no faster than this may be slow motion, so its rate does not tell the step. */
const PLAYING_RATE = 61;
export const LONGEST_STRIDE = 20;

const history = signal<readonly (Target & { readonly file: string; readonly before: Clicks })[]>([]);

/** The digitiser works on the chosen track, if that was clicked. */
const entry = computed(() => (chosen.value?.entry.clicks ? chosen.value.entry : undefined));
export const clicks = computed(() => entry.value?.clicks);
const file = computed(() => entry.value?.file);
export const media = computed(() => mediaFor(clicks.value?.media));
export const isVideo = computed(() => clicks.value?.media.kind === "video");

export const tool = signal<Tool>("ruler");
export const frame = signal(0);
const chosenStride = signal<number | undefined>(undefined);

const isWink = (which: Tool): which is "rim" | "centre" => which === "rim" || which === "centre";
const centreOf = (ends: readonly Position[]): Position => ({
  x: mean(ends, ({ x }) => x)!,
  y: mean(ends, ({ y }) => y)!,
});

/** The step that spreads ten marks over a flight. Marks in neighbouring frames are too close to show gravity. */
function spreadingStride({ media: { rate = 0, width }, marks }: Clicks, fps: number | undefined): number {
  const filmedAt = fps ?? (rate > PLAYING_RATE ? rate : undefined);
  if (filmedAt !== undefined) return filmedAt * MARK_INTERVAL;
  // With no rate to go by, step as far as the wink takes to cross a twenty-fifth of the picture.
  const [from, to] = marks.filter(isFinished).slice(1, 3);
  if (!from || !to) return 1;
  const [start, end] = [centreOf(from.ends), centreOf(to.ends)];
  const pixelsAFrame = Math.hypot(end.x - start.x, end.y - start.y) / (to.frame - from.frame);
  return Math.min(width / 25 / pixelsAFrame, 240 * MARK_INTERVAL);
}

/** How many frames a finished mark moves on. */
export const stride = linked(
  () => {
    if (!clicks.value || !isVideo.value) return 1;
    const spreading = Math.round(spreadingStride(clicks.value, entry.value?.settings.fps));
    return chosenStride.value ?? Math.min(Math.max(spreading, 1), LONGEST_STRIDE);
  },
  (frames) => (chosenStride.value = frames),
);

const lastAction = computed(() => history.value.findLast((action) => action.file === file.value));
export const canUndo = computed(() => lastAction.value !== undefined);

export function endsAt(all: Clicks, { tool: which, frame: at }: Target): readonly Position[] {
  if (!isWink(which)) return all[which];
  const mark = all.marks.find((other) => other.frame === at);
  return mark && (mark.centre ?? false) === (which === "centre") ? mark.ends : [];
}

const lastPoint = computed(
  () => clicks.value && lastAction.value && endsAt(clicks.value, lastAction.value).at(-1),
);

function changeClicks(change: (old: Clicks) => Clicks): void {
  if (file.value === undefined) return;
  changeEntry(file.value, (old) => withoutCuts({ ...old, clicks: old.clicks && change(old.clicks) }));
}

/** A typed length takes over from any scale that was set before, gravity's included. */
export function setRulerLength(rulerLength: number | undefined): void {
  if (file.value === undefined) return;
  changeEntry(file.value, (old) => {
    const { scale: _, fromGravity, ...rest } = old.settings;
    const settings = { ...rest, ...(fromGravity === "fps" && { fromGravity }) };
    return { ...old, ...(rulerLength && { settings }), clicks: old.clicks && { ...old.clicks, rulerLength } };
  });
}

function setEnds(target: Target, ends: Position[]): void {
  changeClicks((old) => {
    if (!isWink(target.tool)) return { ...old, [target.tool]: ends };
    const others = old.marks.filter((mark) => mark.frame !== target.frame);
    const tick = media.value?.video?.ticks[target.frame] ?? target.frame;
    const mark = { frame: target.frame, tick, ends, ...(target.tool === "centre" && { centre: true }) };
    return {
      ...old,
      marks: (ends.length > 0 ? [...others, mark] : others).sort((a, b) => a.frame - b.frame),
    };
  });
}

function act(ends: (old: readonly Position[]) => Position[]): void {
  const before = clicks.value;
  if (before === undefined || file.value === undefined || media.value === undefined) return;
  const target = { tool: tool.value, frame: frame.value };
  const next = ends(endsAt(before, target));
  batch(() => {
    history.value = [...history.value, { ...target, file: file.value ?? "", before }];
    setEnds(target, next);
    if (next.length < (target.tool === "centre" ? 1 : 2)) return;
    if (!isWink(target.tool)) return void (tool.value = winkTool(before));
    // The second and third marks are neighbours, so that no whole turn can hide between marks.
    const wantsNeighbour =
      chosenStride.value === undefined && target.tool === "rim" && clicks.value?.marks.length === 2;
    goTo(target.frame + (wantsNeighbour ? 1 : stride.value));
  });
}

const winkTool = ({ marks }: Clicks): Tool => (marks.at(-1)?.centre ? "centre" : "rim");

export function clear(): void {
  act(() => []);
}

export function goTo(next: number): void {
  frame.value = Math.min(Math.max(next, 0), (media.value?.about.frames ?? Infinity) - 1);
}

function marksOf({ ruler, plumb, marks }: Clicks): Mark[] {
  const winks = marks.map(({ frame: at, ends }): Mark => {
    if (at === frame.value) return { points: ends, look: "current" };
    return media.value?.video ? { points: [centreOf(ends)], look: "dot" } : { points: ends, look: "earlier" };
  });
  return [{ points: ruler, look: "ruler" }, { points: plumb, look: "plumb" }, ...winks];
}

export const marking: Subject = {
  about: () => clicks.value?.media,
  frame: () => frame.value,
  marks: () => (clicks.value ? marksOf(clicks.value) : []),
  lastPoint: () => lastPoint.value,
  // A click past the last that a mark needs starts the mark again.
  place: (point) => act((old) => (old.length === 1 && tool.value !== "centre" ? [...old, point] : [point])),
  nudge(across, down) {
    const [action, point] = [lastAction.value, lastPoint.value];
    if (!action || !point || !clicks.value) return;
    setEnds(action, endsAt(clicks.value, action).with(-1, { x: point.x + across, y: point.y + down }));
    if (isVideo.value) frame.value = action.frame;
  },
  undo() {
    const action = lastAction.value;
    if (action === undefined) return;
    batch(() => {
      history.value = history.value.filter((other) => other !== action);
      changeClicks(({ rulerLength }) => ({ ...action.before, rulerLength }));
      tool.value = action.tool;
      frame.value = action.frame;
    });
  },
  step: (direction) => goTo(frame.value + direction * stride.value),
};

export function hasClicks({ about }: Media): boolean {
  return entries.value.some((other) => isSame(about, other.clicks?.media));
}

/** Takes up the clicks made on this file before, or starts afresh. */
export function digitise({ about }: Media): void {
  const isPractice = about.kind === "practice";
  batch(() => {
    const earlier = [entry.value, ...entries.value].find((other) => isSame(about, other?.clicks?.media));
    const fresh = {
      media: about,
      ruler: [],
      plumb: [],
      marks: [],
      rulerLength: isPractice ? PRACTICE.rulerLength : undefined,
    };
    const settings = isPractice ? { fps: PRACTICE.flashRate } : {};
    const tracks = { 0: isPractice ? { unmarked: false } : {} };
    choice.value = {
      file: earlier?.file ?? addEntry({ file: about.name, settings, tracks, clicks: fresh }),
      at: 0,
    };
  });
  document.querySelector(".digitiser")?.scrollIntoView();
}

/** Another shot in the same picture or clip keeps its scale, vertical and rate. */
export function startAnotherShot(): void {
  if (entry.value?.clicks === undefined) return;
  const { settings, clicks: old } = entry.value;
  const from = isVideo.value ? frame.value : 0;
  choice.value = {
    file: addEntry({ file: old.media.name, settings, tracks: {}, clicks: { ...old, marks: [] } }),
    at: 0,
  };
  tool.value = winkTool(old);
  goTo(from);
}

/** Keeps the tool and the frame in step with the chosen track. */
export function followChosenTrack(): void {
  effect(() => {
    const now = file.value === undefined ? undefined : clicks.peek();
    if (now === undefined) return;
    const last = now.marks.at(-1);
    tool.value = now.ruler.length < 2 && last === undefined ? "ruler" : winkTool(now);
    frame.value =
      last === undefined ? 0 : last.frame + (now.media.kind !== "video" && isFinished(last) ? 1 : 0);
    chosenStride.value = undefined;
    if (now.media.kind === "practice" && media.peek() === undefined) void attempt(openPractice);
  });
}
