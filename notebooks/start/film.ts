/** A clip in place of taps, or as well. It is measured just as on the Measure page, and its shots make a series. */
import { computed, effect } from "@preact/signals-core";
import { hasOwnSheets } from "../../calibration/study/study.ts";
import { InputError } from "../../engine/input-error.ts";
import { html, type Content } from "../../reports/html.ts";
import { disclosure, live } from "../../workbench/shell/cells.ts";
import { dropZone } from "../../workbench/shell/files.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { attempt } from "../../workbench/shell/notify.ts";
import { sheets, study } from "../../workbench/shell/study.ts";
import { clipList, watchingNow } from "../measure/clips/clip-list.ts";
import { addClip, CLIP_ROWS, clips, unlabelled } from "../measure/clips/clips.ts";
import { setUp } from "../measure/clips/set-up.ts";
import "../measure/measure.css";
import { CLIP_TYPES, isVideo, openMedia, openSample, type Media } from "../measure/media.ts";
import { addToStudy, outputOf, rowsIn } from "../measure/rows-out.ts";

export function filmCard(): Element {
  const output = computed(() => outputOf(CLIP_ROWS));
  const isUnlabelled = (): boolean => clips.value.some(({ file }) => unlabelled(file).length > 0);
  const hasUnused = computed(() => {
    const used = new Set(rowsIn(sheets.value).map(({ source }) => source));
    return !output.value.isBarred && output.value.rows.some(({ source }) => !used.has(source));
  });

  async function watch(media: Media): Promise<void> {
    await addClip(media, { repeated: true });
    shots.open = true;
  }
  async function open(files: File[]): Promise<void> {
    for (const file of files) {
      await attempt(async () => {
        if (!isVideo(file)) throw new InputError(`${file.name} is not a video. Choose a clip of your shots.`);
        await watch(await openMedia(file));
      });
    }
  }
  async function use(): Promise<void> {
    if ((await addToStudy(CLIP_ROWS)) === null) return;
    shots.open = false;
    document.getElementById("your-answer")?.scrollIntoView();
  }
  function standing(): Content {
    if (output.value.isBarred) return "The sample’s shots are never mixed with your own.";
    const doubtful = output.value.rows.filter(({ exclude }) => exclude).length;
    if (isUnlabelled()) return "First say which were pots.";
    return doubtful > 0 ? `Doubtful shots are left out: ${doubtful}.` : null;
  }

  const sample = button("Try a sample clip", async () => watch(await openSample()), { look: "quiet" });
  const disabled = (): boolean =>
    output.value.rows.length === 0 || output.value.isBarred || isUnlabelled() || CLIP_ROWS.isBusy!();
  const shots = disclosure(
    "Your filmed shots",
    clipList(),
    html`<div id="fit-shots"></div>`,
    buttons(
      button("Use these shots", use, { look: "primary", disabled }),
      html`<span class="small">${live(standing)}</span>`,
    ),
  );
  effect(() => void (sample.hidden = hasOwnSheets(study.value) || clips.value.length > 0));
  effect(() => void (shots.hidden = clips.value.length === 0));
  effect(() => {
    if (hasUnused.value) shots.open = true;
  });
  return html`<div class="film">
    ${dropZone(
      { label: "Choose a clip…", accept: CLIP_TYPES, multiple: true, wholePage: true, onFiles: open },
      [
        html`<strong>Or film ten pots</strong>`,
        " from one spot, in slow motion. The clip stays on this device.",
      ],
      sample,
    )}
    ${disclosure("How to film", setUp(["Play the same pot ten times,", " from one spot, all in one clip."]))}
    ${watchingNow()} ${shots}
  </div>`;
}
