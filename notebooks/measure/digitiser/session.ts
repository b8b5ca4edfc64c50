import { batch, computed, effect, signal } from "@preact/signals-core";
import type { Position } from "../../../calibration/track/track.ts";
import { PRACTICE } from "../../../reports/practice-strobe.ts";
import { attempt } from "../../../workbench/shell/notify.ts";
import { choice, chosen } from "../analyses.ts";
import { addEntry, changeEntry, entries, withoutCuts, type Clicks } from "../entries.ts";
import { openPractice, type Media } from "./media.ts";

export type Tool = "ruler" | "plumb" | "wink";

/** What a click marks: an end of the ruler, of the plumb line, or of the wink in one frame. */
interface Target {
  readonly tool: Tool;
  readonly frame: number;
}

const opened = signal<readonly Media[]>([]);
const history = signal<readonly (Target & { readonly file: string; readonly before: Clicks })[]>([]);

/** The digitiser works on the chosen track, if that was clicked. */
export const entry = computed(() => (chosen.value?.entry.clicks ? chosen.value.entry : undefined));
export const clicks = computed(() => entry.value?.clicks);
const file = computed(() => entry.value?.file);

const isSame = (first: Clicks["media"], second?: Clicks["media"]): boolean =>
  first.kind === second?.kind &&
  (first.kind === "practice" || (first.name === second.name && first.bytes === second.bytes));

/** Undefined after a reload, until the user opens the file again. */
export const media = computed(() => opened.value.find(({ about }) => isSame(about, clicks.value?.media)));

export const tool = signal<Tool>("ruler");
export const frame = signal(0);
/** How many frames a finished mark moves on. */
export const stride = signal(1);
/** The frame that the picture shows now. A video lags behind `frame` while it seeks. */
export const shownFrame = signal<number | null>(null);

const lastAction = computed(() => history.value.findLast((action) => action.file === file.value));
export const canUndo = computed(() => lastAction.value !== undefined);

export function endsAt(all: Clicks, target: Target): readonly Position[] {
  return target.tool === "wink"
    ? (all.marks.find((mark) => mark.frame === target.frame)?.ends ?? [])
    : all[target.tool];
}

/** The point placed last, which the arrow keys nudge. */
export const lastPoint = computed(
  () => clicks.value && lastAction.value && endsAt(clicks.value, lastAction.value).at(-1),
);

export function changeClicks(change: (old: Clicks) => Clicks): void {
  if (file.value === undefined) return;
  changeEntry(file.value, (old) => withoutCuts({ ...old, clicks: old.clicks && change(old.clicks) }));
}

function setEnds(target: Target, ends: Position[]): void {
  changeClicks((old) => {
    if (target.tool !== "wink") return { ...old, [target.tool]: ends };
    const others = old.marks.filter((mark) => mark.frame !== target.frame);
    const mark = { frame: target.frame, tick: media.value?.ticks[target.frame] ?? target.frame, ends };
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
    if (next.length < 2) return;
    if (target.tool === "wink") goTo(target.frame + stride.value);
    else tool.value = "wink";
  });
}

/** A third click starts the pair again. Nothing is marked on a frame that is not yet showing. */
export function place(point: Position): void {
  if (shownFrame.value === frame.value) act((old) => (old.length === 1 ? [...old, point] : [point]));
}

export function clear(): void {
  act(() => []);
}

export function nudge(across: number, down: number): void {
  const [action, point] = [lastAction.value, lastPoint.value];
  if (!action || !point || !clicks.value) return;
  setEnds(action, endsAt(clicks.value, action).with(-1, { x: point.x + across, y: point.y + down }));
  if (clicks.value.media.kind === "video") frame.value = action.frame;
}

export function undo(): void {
  const action = lastAction.value;
  if (action === undefined) return;
  batch(() => {
    history.value = history.value.filter((other) => other !== action);
    changeClicks(({ rulerLength }) => ({ ...action.before, rulerLength }));
    tool.value = action.tool;
    frame.value = action.frame;
  });
}

export function goTo(next: number): void {
  const last = (media.value?.ticks.length || Infinity) - 1;
  frame.value = Math.min(Math.max(next, 0), last);
}

/** Takes up the clicks made on this file before, or starts afresh. */
export function digitise(source: Media): void {
  const { about } = source;
  const isPractice = about.kind === "practice";
  batch(() => {
    opened.value = [...opened.value.filter((other) => !isSame(other.about, about)), source];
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
      track: 0,
    };
  });
}

/** Another shot in the same picture or clip keeps its scale, vertical and rate. */
export function startAnotherShot(): void {
  if (entry.value?.clicks === undefined) return;
  const { settings, clicks: old } = entry.value;
  const from = old.media.kind === "video" ? frame.value : 0;
  choice.value = {
    file: addEntry({ file: old.media.name, settings, tracks: {}, clicks: { ...old, marks: [] } }),
    track: 0,
  };
  goTo(from);
}

/** Keeps the tool, the frame and the picture in step with the chosen track. */
export function followChosenTrack(): void {
  effect(() => {
    if (file.value === undefined) return;
    const { ruler = [], marks = [], media: about } = clicks.peek() ?? {};
    const last = marks.at(-1);
    tool.value = ruler.length < 2 && last === undefined ? "ruler" : "wink";
    frame.value =
      last === undefined ? 0 : last.frame + (about?.kind !== "video" && last.ends.length === 2 ? 1 : 0);
    if (about?.kind === "practice" && media.peek() === undefined)
      void attempt(async () => digitise(await openPractice()));
  });
  effect(() => {
    const [source, wanted] = [media.value, frame.value];
    shownFrame.value = source?.ticks.length === 0 ? wanted : null;
    void attempt(async () => {
      await source?.show(wanted);
      if (frame.peek() === wanted && media.peek() === source) shownFrame.value = wanted;
    });
  });
}
