import { effect } from "@preact/signals-core";
import { countOf } from "../../engine/words.ts";
import { formatChance } from "../../calibration/envelope/chance.ts";
import type { Sampling } from "../../calibration/envelope/envelope.ts";
import type { AimedShot, Shot } from "../../calibration/envelope/shot.ts";
import type { Spread } from "../../calibration/envelope/spread.ts";
import { formatDistances } from "../../reports/figures/envelope/descriptions.ts";
import { callout, live, readouts } from "../../workbench/shell/cells.ts";
import { type Content, html } from "../../reports/html.ts";
import { progressBar, type Job } from "../../workbench/shell/job.ts";
import { linkToShot } from "../../workbench/shell/practice-link.ts";

/** Hides a control that has no bearing at present. */
export function onlyWhen(applies: () => boolean, control: HTMLElement): HTMLElement {
  effect(() => void (control.hidden = !applies()));
  return control;
}

export function status(job: Pick<Job<unknown>, "progress" | "problem" | "cancel">, label: string): Content {
  return [progressBar(job, label), live(() => job.problem.value && callout("problem", job.problem.value))];
}

export function spreadReadouts(
  { target, force }: Shot,
  { made, bouncedOut, range, rest, samples }: Spread,
): Content {
  return readouts({
    ...(made && { [`Chance of the ${target!.kind}`]: formatChance(made) }),
    ...(bouncedOut && { "In, and bounced out": formatChance(bouncedOut) }),
    ...(target
      ? { Force: `${force.toFixed(2)} N` }
      : { "Lands at": formatDistances(range), "Stops at": formatDistances(rest) }),
    From: countOf(samples, "shot"),
  });
}

export function practiseLink(shot: AimedShot, sampling: Sampling): Element {
  return html`<a class="practise" href=${linkToShot(shot, sampling)} data-focus="practise"
    >Open it on the practice board</a
  >`;
}

export function commandLine(command: string): Element {
  return html`<pre
    class="command"
    tabindex="0"
    aria-label="The same from a terminal"
  ><code>${command}</code></pre>`;
}
