import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-serif-4/wght.css";
import "@fontsource-variable/source-serif-4/wght-italic.css";
import "./styles/theme.css";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/cells.css";
import { effect } from "@preact/signals-core";
import { misfitNotices, type Profile } from "../../calibration/profile/profile.ts";
import { html, type Content } from "../../reports/html.ts";
import { callout, live } from "./cells.ts";
import { given, select } from "./inputs.ts";
import { NOTEBOOKS, type PageName } from "./notebooks.ts";
import { keepOfflineCopy } from "./offline.ts";
import { isPlain } from "./plain.ts";
import { profile, studies, studyId, switchTo } from "./study.ts";

interface PageOptions {
  readonly page: PageName;
  /** The notebook's question, unless given. */
  readonly title?: string;
  readonly lead?: Content;
  /** Uses the whole window, for the board. */
  readonly wide?: boolean;
}

/** Fills the document with a notebook: navigation, its question, its cells, and the way to the next. */
export function notebook({ page, title, lead, wide }: PageOptions, ...cells: readonly Content[]): void {
  const index = NOTEBOOKS.findIndex((entry) => entry.page === page);
  const next = NOTEBOOKS[index + 1];
  // Start gives the warning with its answer, where it cannot move the buttons that are being tapped.
  const misfits = page === "start" ? null : live(() => misfitWarning(profile.value));
  document.body.prepend(html.fragment`
    <a class="skip" href="#notebook">Skip to the notebook</a>
    ${header(page)}
    <main id="notebook" class=${wide ? "wide" : null}>
      <h1>${title ?? NOTEBOOKS[index]?.question}</h1>
      ${lead ? html`<p class="lead">${lead}</p>` : null}
      ${misfits}
      ${cells}
    </main>
    <footer class="site-footer">
      ${next && html`<a class="next" href="${next.page}.html"><small>Next: ${next.name}</small>${next.question}</a>`}
      <p>winkbench is independent of ETwA, NATwA, IFTwA and CUTwC. Your data stay on this device.</p>
    </footer>`);
  // The browser looked for the anchor before the cells existed.
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  // On a phone the navigation is one row that scrolls.
  const current = document.querySelector<HTMLElement>("nav [aria-current]");
  current?.parentElement?.scrollTo({ left: current.offsetLeft - innerWidth / 2 });
  keepOfflineCopy();
}

/** A part of a page that is built once, and hidden until it has something to show. */
export function shownWhile(isShown: () => boolean, ...content: readonly Content[]): Element {
  const element = html`<div>${content}</div>`;
  effect(() => void (element.hidden = !isShown()));
  return element;
}

function header(page: PageName): Element {
  const links = NOTEBOOKS.map(
    (entry) =>
      html`<a href="${entry.page}.html" aria-current=${entry.page === page ? "page" : null}
        >${entry.name}</a
      >`,
  );
  return html`<header class="site-header">
    <a class="brand" href="index.html">winkbench</a>
    <nav aria-label="Notebooks">${links}</nav>
    ${live(studySwitch)}
  </header>`;
}

export function misfitWarning(of: Profile): Content {
  const notices = misfitNotices(of).map((notice) => html`<p>${notice}</p>`);
  if (notices.length === 0) return null;
  return isPlain.value
    ? callout(
        "warning",
        "Your shots do not all follow the pattern that winkbench expects, so its predictions may be further out than they say.",
      )
    : callout("warning", notices, "The model did not fit this study’s rows");
}

function studySwitch(): Content {
  const choices = studies.value
    .filter(({ id, archived }) => !archived || id === studyId)
    .map(({ id, name }) => [id, name] as const);
  const inAir = profile.value.model === "air" && !isPlain.value ? html`<span>in air</span>` : null;
  const chooser =
    choices.length > 1
      ? select(given(studyId, switchTo), "Study", choices)
      : html`<a href="studies.html"><span>Study</span> ${choices[0]?.[1]}</a>`;
  return html`<div class="current-study">${chooser}${inAir}</div>`;
}
