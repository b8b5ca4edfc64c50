import { batch, signal } from "@preact/signals-core";
import type { Playback } from "../playback.ts";

const SLOW_MOTION = 1 / 8;
/** How long the end of a shot stays on the mat before play goes on. */
const LINGER_MS = 600;
const LEAD_IN_MS = 450;
/** A longer gap between frames is a stall, which should not skip the shot. */
const LONGEST_FRAME_MS = 100;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export function prefersStillness(): boolean {
  return reducedMotion.matches;
}

/** A shot that the viewer did not just play waits for the view to find it. */
type Screening = "own" | "computer" | "replay";

/** Shows shots, live or in slow motion. For someone who prefers reduced motion, nothing moves unless they ask. */
export class Projector {
  readonly showing = signal<{ readonly playback: Playback; readonly kind: Screening } | null>(null);
  /** Seconds into the shot. */
  readonly time = signal(0);
  readonly isRunning = signal(false);
  /** The latest shot, whose trail stays on the mat. */
  readonly latest = signal<Playback | null>(null);
  private frame = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private onClose = (): void => {};

  /** Resolves when the shot is over, or is cut short. */
  show(playback: Playback, kind: Exclude<Screening, "replay"> = "own"): Promise<void> {
    batch(() => {
      this.open(playback, kind);
      this.latest.value = playback;
      if (prefersStillness()) this.time.value = playback.duration;
      this.run();
    });
    return new Promise((resolve) => (this.onClose = resolve));
  }

  replay(playback: Playback): void {
    batch(() => {
      this.open(playback, "replay");
      if (!prefersStillness()) this.run();
    });
  }

  seek(time: number): void {
    batch(() => {
      this.pause();
      this.time.value = time;
    });
  }

  run(): void {
    const showing = this.showing.peek();
    if (showing === null) return;
    const { playback, kind } = showing;
    const isReplay = kind === "replay";
    this.pause();
    this.isRunning.value = true;
    if (isReplay && this.time.peek() >= playback.duration) this.time.value = 0;
    let before: number | undefined;
    const advance = (now: number): void => {
      const seconds = Math.min(now - (before ?? now), LONGEST_FRAME_MS) / 1000;
      before = now;
      this.time.value = Math.min(
        playback.duration,
        this.time.peek() + seconds * (isReplay ? SLOW_MOTION : 1),
      );
      if (this.time.peek() < playback.duration) this.frame = requestAnimationFrame(advance);
      else this.timer = setTimeout(() => this.close(), LINGER_MS);
    };
    const wait = kind !== "own" && this.time.peek() === 0 ? LEAD_IN_MS : 0;
    this.timer = setTimeout(() => (this.frame = requestAnimationFrame(advance)), wait);
  }

  pause(): void {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.timer);
    this.isRunning.value = false;
  }

  close(): void {
    this.pause();
    this.showing.value = null;
    this.onClose();
  }

  /** For when the winks no longer lie as the latest shot found or left them. */
  forget(): void {
    batch(() => {
      this.close();
      this.latest.value = null;
    });
  }

  private open(playback: Playback, kind: Screening): void {
    this.close();
    this.showing.value = { playback, kind };
    this.time.value = 0;
  }
}
