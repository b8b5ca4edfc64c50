import { marked } from "marked";
import guideText from "../docs/measuring.md?raw";
import { section, codeView } from "../workbench/shell/cells.ts";
import { dropZone } from "../workbench/shell/files.ts";
import { html } from "../reports/html.ts";
import { button } from "../workbench/shell/inputs.ts";
import { attempt } from "../workbench/shell/notify.ts";
import { notebook } from "../workbench/shell/page.ts";
import { isPicture, isVideo, openMedia, openPractice } from "./measure/media.ts";
import { digitiser } from "./measure/tracks/digitiser.ts";
import { digitise } from "./measure/tracks/marking.ts";
import "./measure/measure.css";
import { rowsOut } from "./measure/rows-out.ts";
import { addTrackFiles, trackList } from "./measure/tracks/track-list.ts";

const isMedia = (file: File): boolean => isVideo(file) || isPicture(file);

async function openFiles(files: File[]): Promise<void> {
  await addTrackFiles(files.filter((file) => !isMedia(file)));
  for (const file of files.filter(isMedia)) await attempt(async () => digitise(await openMedia(file)));
}

/** The manual's own page, without its title and with its headings one level down. */
function guide(): Element {
  const element = html`<div class="guide"></div>`;
  element.innerHTML = marked(guideText.replace(/^# .*/, "").replace(/^##/gm, "###"), { async: false });
  return element;
}

notebook(
  {
    page: "measure",
    lead: "Nobody has a table of shots. Bring a phone clip, a strobe photograph or an exported track, and leave with rows for the fit.",
  },
  section(
    "Bring a shot",
    dropZone(
      { label: "Choose files…", multiple: true, wholePage: true, onFiles: openFiles },
      "Drop a video or a photograph to mark by clicks, or tracks from Tracker, Kinovea, ImageJ, Vernier, AviMéca or WebPlotDigitizer. Nothing leaves this browser.",
      button("Practise on a synthetic strobe", async () => digitise(await openPractice())),
    ),
    html`<p class="small">Not filmed yet? Read <a href="#how-to-measure">how to measure</a>.</p>`,
    digitiser(),
  ),
  section(
    "Can each track be trusted?",
    html`<p>
      A flight must fall at 9.8 m/s². If it does not, the scale or the frame rate is wrong. The likely cause
      is offered, and never applied until you ask.
    </p>`,
    trackList(),
    codeView(
      import.meta.glob<string>("../calibration/track/{analyse,gravity,rows}.ts", {
        query: "?raw",
        import: "default",
      }),
    ),
  ),
  section(
    "Rows for the fit",
    html`<p>
      A flight has three free numbers, so its row holds three: speed, elevation and spin. Range and apex come
      from the same points, and would count them twice. The fit is in <a href="calibrate.html">Calibrate</a>.
    </p>`,
    rowsOut(),
  ),
  section("How to measure", guide()),
);
