import { html } from "./html.ts";
import { disclosure } from "./cells.ts";
import { attempt } from "./notify.ts";

type LoadSource = () => Promise<string>;

/**
 * The very files that computed a result, loaded when the reader asks. Give it
 * `import.meta.glob<string>([…paths], { query: "?raw", import: "default" })`, so that it cannot go stale.
 */
export function codeView(sources: Readonly<Record<string, LoadSource>>): Element {
  const view = disclosure("Show the code");
  view.className = "code-view";
  const listing = async ([path, load]: [string, LoadSource]): Promise<Element> => {
    const name = path.replace(/^(\.\.?\/)+/, "");
    return html`<div>
      <p class="code-name">${name}</p>
      <pre tabindex="0" aria-label=${name}><code>${withComments(await load())}</code></pre>
    </div>`;
  };
  view.addEventListener(
    "toggle",
    () => void attempt(async () => view.append(...(await Promise.all(Object.entries(sources).map(listing))))),
    { once: true },
  );
  return view;
}

/** Comments hold the derivations, so they are all that is picked out. */
function withComments(source: string): (Node | string)[] {
  return source
    .split(/(\/\*\*[^]*?\*\/|(?<=^|\s)\/\/ .*)/)
    .map((part, index) => (index % 2 === 0 ? part : html`<span class="comment">${part}</span>`));
}
