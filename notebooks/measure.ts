import { effect } from "@preact/signals-core";
import { marked } from "marked";
import guideText from "../docs/measuring.md?raw";
import { html } from "../reports/html.ts";
import { codeView, section } from "../workbench/shell/cells.ts";
import { dropZone, fileButton } from "../workbench/shell/files.ts";
import { button, buttons } from "../workbench/shell/inputs.ts";
import { attempt } from "../workbench/shell/notify.ts";
import { notebook, shownWhile } from "../workbench/shell/page.ts";
import { clipList, watchingNow } from "./measure/clips/clip-list.ts";
import { addClip, CLIP_ROWS, clips, shotsOf, watching } from "./measure/clips/clips.ts";
import { setUp } from "./measure/clips/set-up.ts";
import "./measure/measure.css";
import { CLIP_TYPES, isPicture, isVideo, openMedia, openPractice, openSample } from "./measure/media.ts";
import { rowsOut } from "./measure/rows-out.ts";
import { isOfTrack, items, rowsOfTracks } from "./measure/tracks/analyses.ts";
import { digitiser } from "./measure/tracks/digitiser.ts";
import { digitise, hasClicks } from "./measure/tracks/marking.ts";
import { addTrackFiles, trackList } from "./measure/tracks/track-list.ts";

/** A video is measured by itself, unless it was opened to be marked. One bad file does not stop the rest. */
async function openFiles(files: File[], { byClicks = false } = {}): Promise<void> {
  const isMedia = (file: File): boolean => isVideo(file) || isPicture(file);
  await addTrackFiles(files.filter((file) => !isMedia(file)));
  for (const file of files.filter(isMedia)) {
    await attempt(async () => {
      const media = await openMedia(file);
      if (media.video && !byClicks) void addClip(media);
      if (!media.video || byClicks || hasClicks(media)) digitise(media);
    });
  }
}

/** The manual's own page, without its title and with its headings one level down. Its links lead to other files. */
function guide(): Element {
  const element = html`<div class="guide"></div>`;
  const text = guideText
    .replace(/^# .*/, "")
    .replace(/^##/gm, "###")
    .replace(/\[([^\]]+)\]\((\w+\.md)[^)]*\)/g, "$1 (docs/$2)");
  element.innerHTML = marked(text, { async: false });
  return element;
}

const clipZone = dropZone(
  { label: "Choose a clip…", accept: CLIP_TYPES, multiple: true, wholePage: true, onFiles: openFiles },
  [html`<strong>Drop your clip here.</strong>`, " It is read on this device, and goes nowhere else."],
  button("Try the sample clip", async () => addClip(await openSample())),
);
clipZone.classList.add("clip-zone");
effect(() => void clipZone.querySelector("button")?.classList.toggle("primary", clips.value.length === 0));

notebook(
  {
    page: "measure",
    lead: "Film twenty shots on a phone. Each one is found and measured, with gravity for a ruler.",
  },
  shownWhile(
    () => clips.value.length === 0 && items.value.length === 0 && watching.value === null,
    setUp(["Play ten pots and ten squops", " in one clip, along one line."]),
  ),
  clipZone,
  watchingNow(),
  shownWhile(
    () => clips.value.length > 0,
    section(
      "Your shots",
      clipList(),
      shownWhile(
        () => clips.value.some(({ file }) => shotsOf(file).length > 0),
        html`<div id="fit-shots"></div>`,
        rowsOut({ ...CLIP_ROWS, label: "Fit these shots", next: "calibrate.html#the-constants" }),
      ),
      codeView(
        import.meta.glob<string>("../calibration/film/{measure-clip,joint-fit}.ts", {
          query: "?raw",
          import: "default",
        }),
      ),
    ),
  ),
  section(
    "Or bring tracks, or mark by clicks",
    html`<p>
      Tracks from Tracker, Kinovea, ImageJ, Vernier, AviMéca or WebPlotDigitizer work too. So does clicking on
      a strobe photograph, or on a clip that cannot be measured by itself.
    </p>`,
    buttons(
      fileButton({
        label: "Choose tracks, or a picture or clip to mark…",
        multiple: true,
        onFiles: (files) => openFiles(files, { byClicks: true }),
      }),
      button("Practise on a synthetic strobe", async () => digitise(await openPractice())),
    ),
    digitiser(),
    shownWhile(
      () => items.value.length > 0,
      html`<h3>Can each track be trusted?</h3>`,
      html`<p class="small">
        A flight must fall at 9.8 m/s². If it does not, the scale or the frame rate is wrong. The likely cause
        is offered, and never applied until you ask.
      </p>`,
      trackList(),
      rowsOut({
        file: "from-tracks.csv",
        label: "Add the rows to the fit",
        rows: rowsOfTracks,
        isOnPage: isOfTrack,
      }),
      codeView(
        import.meta.glob<string>("../calibration/track/{analyse,rows}.ts", {
          query: "?raw",
          import: "default",
        }),
      ),
    ),
  ),
  section("How to measure", guide()),
);
