/** The clips on the page: the one being watched, and then each with its shots. */
import { computed, effect, untracked } from "@preact/signals-core";
import { rollups } from "d3";
import type { ClipShot } from "../../../calibration/film/clip.ts";
import { capitalised, countOf, listOf } from "../../../engine/words.ts";
import { html, type Content } from "../../../reports/html.ts";
import { callout, disclosure, live } from "../../../workbench/shell/cells.ts";
import {
  button,
  buttons,
  checkbox,
  controls,
  linked,
  numberInput,
  select,
  type State,
} from "../../../workbench/shell/inputs.ts";
import { progressBar } from "../../../workbench/shell/job.ts";
import { attempt, confirmed } from "../../../workbench/shell/notify.ts";
import { isPlain, plainly } from "../../../workbench/shell/plain.ts";
import { guessList, warningCell, WINK_CHOICES } from "../findings.ts";
import { mediaFor, openSample, SAMPLE_NAME } from "../media.ts";
import { digitise } from "../tracks/marking.ts";
import {
  analysisOf,
  cancelWatching,
  changeClip,
  changeShots,
  clipNamed,
  clips,
  removeClip,
  saidOf,
  shotsOf,
  unlabelled,
  watching,
  type SavedClip,
} from "./clips.ts";
import { shotCard } from "./shot-card.ts";

const FEW_SHOTS = 4;

/** Makes each item's element once and leaves it in place, so that its pictures and its focus last. */
function keyed<Item>(
  parent: Element,
  items: () => readonly Item[],
  keyOf: (item: Item) => string | number,
  make: (item: Item) => Element,
): Element {
  let made = new Map<string | number, Element>();
  effect(() => {
    made = new Map(
      items().map((item) => [keyOf(item), made.get(keyOf(item)) ?? untracked(() => make(item))]),
    );
    const elements = [...made.values()];
    const isSame =
      elements.length === parent.children.length && elements.every((one, at) => parent.children[at] === one);
    if (!isSame) parent.replaceChildren(...elements);
  });
  return parent;
}

export function watchingNow(): Element {
  const progress = computed(() => watching.value?.share ?? null);
  const news = computed(() => {
    if (watching.value === null) return "";
    const { name, stage, found } = watching.value;
    const doing = stage === "finding" ? "Looking for shots in" : "Measuring the shots in";
    return `${doing} ${name}${found > 0 ? `: ${found} so far` : ""}`;
  });
  const element = html`<div class="watching">
    <p role="status">${live(() => news.value)}</p>
    ${progressBar({ progress, cancel: cancelWatching }, "Progress", { cancellable: true })}
  </div>`;
  effect(() => void (element.hidden = watching.value === null));
  return element;
}

function summary({ file, media }: SavedClip): Content {
  const { result, problem } = analysisOf(file);
  if (problem.value !== null) return callout("problem", plainly(problem.value));
  if (result.value === null) return null;
  const { shots, fps, fileRate, warnings } = result.value;
  const counts = rollups(
    shots,
    ({ length }) => length,
    ({ kind }) => kind,
  ).map(([kind, count]) => countOf(count, kind));
  const rate = `${fps.toFixed(0)} frames a second${Math.abs(fps / fileRate - 1) > 0.02 ? `, saved as ${fileRate.toFixed(0)}` : ""}`;
  return [
    html`<p class="small">
      ${capitalised(listOf(counts) || "no shots")}, filmed at ${rate}.
      ${media.synthetic ? `A program drew this clip${isPlain.value ? "" : ", so its rows are labelled reconstructed, never measured"}.` : ""}
      ${mediaFor(media) || shots.length === 0 ? "" : "The measurements are kept, but not the video. Drop it again to see its pictures."}
      ${shots.length > FEW_SHOTS ? html`<a href="#fit-shots">Skip past the shots</a>` : null}
    </p>`,
    warnings.map((found) =>
      warningCell(found, ({ fps: rateSaid, wink }) =>
        changeClip(file, { ...(rateSaid && { fps: rateSaid }), ...(wink && { wink }) }),
      ),
    ),
  ];
}

/** Pots and squops have offsets of their own, and a label guessed from the spin calibrates neither. */
function labelling(file: string): Content {
  const open = unlabelled(file);
  if (open.length === 0) return null;
  const guessed = open.filter(({ tilt }) => tilt !== undefined);
  const label = (shots: readonly ClipShot[], tiltOf: (shot: ClipShot) => number) => (): void =>
    changeShots(
      file,
      shots.map((shot) => [shot.id, { tilt: tiltOf(shot) }]),
    );
  const isBegun = shotsOf(file).some(({ id }) => saidOf(file, id).tilt !== undefined);
  const all = isBegun ? "The rest are" : "All";
  return html`<div class="labelling">
    <p><strong>Which were pots, and which squops?</strong> The dashed labels are guesses from the spin.</p>
    ${buttons(
      button(
        "The guesses are right",
        label(guessed, ({ tilt }) => Math.round(tilt!)),
        { disabled: guessed.length === 0 },
      ),
      button(
        `${all} pots`,
        label(open, () => 1),
      ),
      button(
        `${all} squops`,
        label(open, () => 0),
      ),
    )}
  </div>`;
}

async function remove(file: string): Promise<void> {
  const warning = html`<p>Rows that are in the fit already stay there. The video itself is not touched.</p>`;
  if (shotsOf(file).length === 0 || (await confirmed(`Remove ${file}?`, warning, "Remove"))) removeClip(file);
}

function clipView(clip: SavedClip): Element {
  const { file, media } = clip;
  const job = analysisOf(file);
  const setting = <Key extends "fps" | "wink">(key: Key): State<SavedClip["settings"][Key]> =>
    linked(
      () => clipNamed(file)?.settings[key],
      (value) => changeClip(file, { [key]: value }),
    );
  const repeated = linked(
    () => clipNamed(file)?.settings.repeated ?? false,
    (value) => changeClip(file, { repeated: value }),
  );
  const sameShot = checkbox(
    repeated,
    "I was repeating one pot, or one squop, from one spot. This measures my hand.",
  );
  effect(() => void (sameShot.hidden = shotsOf(file).length === 0));
  if (media.synthetic && media.name === SAMPLE_NAME && !mediaFor(media)) void attempt(openSample);
  return html`<article class="clip" aria-label=${file}>
    <header>
      <h3>${file}</h3>
      ${media.synthetic ? html`<span class="badge reconstructed">synthetic</span>` : null}
      ${progressBar(job, "Measuring")}
      ${button("Remove", () => remove(file), { look: "quiet", name: `Remove ${file}` })}
    </header>
    ${live(() => summary(clip))}
    ${keyed(
      html`<ol class="shots"></ol>`,
      () => shotsOf(file),
      ({ id }) => id,
      (shot) => shotCard(shot, media),
    )}
    ${disclosure(
      "How this clip was read",
      live(() => (isPlain.value ? null : guessList(job.result.value?.guesses ?? []))),
      controls(
        numberInput(setting("fps"), {
          label: "Filmed at (frames a second)",
          min: 1,
          max: 1e5,
          placeholder: "automatic",
        }),
        select(setting("wink"), "The winks are", WINK_CHOICES),
        isPlain.peek()
          ? null
          : buttons(
              button("Mark a shot by clicks", () => digitise(mediaFor(media)!), {
                disabled: () => !mediaFor(media),
              }),
            ),
      ),
    )}
    ${live(() => labelling(file))} ${sameShot}
  </article>`;
}

export function clipList(): Element {
  return keyed(
    html`<div></div>`,
    () => clips.value,
    ({ file, media }) => `${file} ${media.bytes}`,
    clipView,
  );
}
