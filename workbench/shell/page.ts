import "@fontsource-variable/inter/wght.css";
import "@fontsource-variable/source-serif-4/wght.css";
import "@fontsource-variable/source-serif-4/wght-italic.css";
import "./styles/theme.css";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/cells.css";
import { html, type Content } from "../../reports/html.ts";
import { profile } from "./active-profile.ts";
import { live } from "./cells.ts";
import { NOTEBOOKS, type PageName } from "./notebooks.ts";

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
  document.body.prepend(html.fragment`
    <a class="skip" href="#notebook">Skip to the notebook</a>
    ${header(page)}
    <main id="notebook" class=${wide ? "wide" : null}>
      <h1>${title ?? NOTEBOOKS[index]?.question}</h1>
      ${lead ? html`<p class="lead">${lead}</p>` : null}
      ${cells}
    </main>
    <footer class="site-footer">
      ${next && html`<a class="next" href="${next.page}.html"><small>Next: ${next.name}</small>${next.question}</a>`}
      <p>winkbench is independent of ETwA, NATwA, IFTwA and CUTwC. Your data stay on this computer.</p>
    </footer>`);
  // The browser looked for the anchor before the cells existed.
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
}

function header(page: PageName): Element {
  const links = NOTEBOOKS.map(
    (entry) =>
      html`<a href="${entry.page}.html" aria-current=${entry.page === page ? "page" : null}
        >${entry.name}</a
      >`,
  );
  const activeProfile = live(
    () =>
      html`<a class="active-profile" href="constants.html" title="The profile that the engine plays by">
        <span>Profile</span> ${profile.value.name}${profile.value.model === "air" ? " (in air)" : ""}
      </a>`,
  );
  return html`<header class="site-header">
    <a class="brand" href="index.html">winkbench</a>
    <nav aria-label="Notebooks">${links}</nav>
    ${activeProfile}
  </header>`;
}
