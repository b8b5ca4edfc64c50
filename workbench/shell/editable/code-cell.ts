/** One cell of code on a page: what it gives, its editor, and the question asked before a stranger's code runs. */
import { computed, effect, signal, untracked, type ReadonlySignal } from "@preact/signals-core";
import { html, type Content } from "../../../reports/html.ts";
import { callout, live } from "../cells.ts";
import { button, buttons } from "../inputs.ts";
import { attempt } from "../notify.ts";
import type { Editor } from "./editor.ts";
import type { HangGuard } from "./hang-guard.ts";
import { withNothingHidden, type Standing } from "./permission.ts";
import type { Runner } from "./runner.ts";

export interface MountedCell {
  readonly element: HTMLElement;
  /** Puts the focus in it, ready for work. */
  open(): void;
  dispose(): void;
}

export interface CodeCellOptions {
  readonly name: string;
  /** The code that the page came with, or null for a cell that was added. */
  readonly shipped: string | null;
  /** The study's code for it, if it has any. The standing is null until the page knows whether it hung. */
  readonly saved: ReadonlySignal<{ readonly code: string; readonly standing: Standing | null } | null>;
  readonly runner: () => Promise<Runner>;
  readonly guard: HangGuard;
  readonly save: (code: string, standing: Standing) => void;
  /** Takes its code out of the study, which resets a cell that shipped. */
  readonly remove: () => void;
}

const REASONS = {
  unseen: [
    "This code has not run",
    "It came with the study, and was not written in this browser. A cell can read, change or send away any of your studies, so read it, and run it only if you trust it.",
  ],
  stopped: ["This code is stopped", "It may be what made the page hang. Mend it, or run it again."],
  draft: ["This code has not run", "You left the page before you ran it."],
} as const;

export function codeCell({
  name,
  shipped,
  saved,
  runner,
  guard,
  save,
  remove,
}: CodeCellOptions): MountedCell {
  const code = computed(() => saved.value?.code ?? shipped ?? "");
  const standing = computed(() => saved.value?.standing ?? null);
  const isChanged = computed(() => saved.value !== null);
  const ownCode = computed(() => (standing.value === "agreed" ? code.value : null));
  const reruns = signal(0);
  const discard = shipped === null ? "Remove" : "Reset";

  const output = html`<div class="cell-output"></div>`;
  const summary = html`<summary></summary>`;
  const editorBox = html`<div class="cell-editor"></div>`;
  const status = html`<span class="small" role="status">Shift+Enter runs it.</span>`;
  const details = html<HTMLDetailsElement>`<details
    class="cell-code"
    ontoggle=${() => void attempt(openEditor)}
  >
    ${summary}${editorBox}
    ${buttons(
      button("Run", () => openEditor().then(runTyped)),
      button(discard, discardCode, { look: "quiet" }),
      status,
    )}
  </details>`;
  const element = html`<div class="cell" role="group" aria-label="Cell: ${name}">
    ${output}${live(question)}${details}
  </div>`;

  let editor: Editor | undefined;
  let opening: Promise<Editor> | undefined;
  /** What the editor was last given or ran, to tell typing that is not yet saved. */
  let entered = "";

  function question(): Content {
    if (standing.value === null || standing.value === "agreed") return null;
    const [title, reason] = REASONS[standing.value];
    // The button agrees to the code beside it, even if another tab has changed the cell since.
    const shown = code.value;
    return callout(
      "warning",
      [
        html`<p>${reason} ${shipped === null ? null : "Meanwhile the page shows its own cell."}</p>`,
        html`<pre><code>${withNothingHidden(shown)}</code></pre>`,
        buttons(
          button("Run this code", () => (save(shown, "agreed"), summary.focus())),
          button(discard, discardCode, { look: "quiet" }),
        ),
      ],
      title,
    );
  }

  async function openEditor(): Promise<void> {
    if (!details.open) return;
    opening ??= Promise.all([import("./editor.ts"), runner().then((each) => each.names())]).then(
      ([{ createEditor }, names]) => {
        const made = createEditor({
          parent: editorBox,
          text: code.peek(),
          label: `Code of ${name}`,
          names,
          onRun: runTyped,
        });
        entered = made.text();
        return made;
      },
    );
    editor = await opening;
  }

  function runTyped(): void {
    if (editor === undefined) return;
    entered = editor.text();
    const isRunning = entered === (ownCode.peek() ?? (isChanged.peek() ? null : shipped));
    if (isRunning) reruns.value++;
    else if (entered === shipped) remove();
    else save(entered, "agreed");
    status.textContent = `Run at ${new Date().toLocaleTimeString("en-GB")}.`;
  }

  function discardCode(): void {
    if (shipped !== null) {
      editor?.replace((entered = shipped));
      status.textContent = "This is the page’s own code.";
      if (!details.contains(document.activeElement)) summary.focus();
    }
    remove();
  }

  function keepDraft(): void {
    if (editor !== undefined && editor.text() !== entered) save((entered = editor.text()), "draft");
  }
  addEventListener("leaving", keepDraft);

  const running = runner().then((each) => each.cellIn(output));
  let latest = 0;
  async function define(own: string | null, otherwise: string | null): Promise<void> {
    const turn = ++latest;
    const [cell] = await Promise.all([running, own === null ? null : guard.prepare()]);
    if (turn === latest) cell.define(own ?? otherwise, own === null ? undefined : guard.watch);
  }

  const stops = [
    effect(() => {
      const [own] = [ownCode.value, reruns.value];
      untracked(() => void attempt(() => define(own, shipped)));
    }),
    effect(() => {
      const isEdited = shipped !== null && isChanged.value;
      summary.textContent = `Edit ${shipped === null ? "this cell" : `“${name}”`}${isEdited ? " (changed from the page’s own)" : ""}`;
      element.classList.toggle("changed", isChanged.value);
    }),
    // A change from another tab must not wipe out what is being typed here.
    code.subscribe((text) => {
      if (editor?.text() !== entered || text === entered) return;
      editor.replace(text);
      entered = editor.text();
    }),
  ];

  return {
    element,
    open() {
      details.open = true;
      void attempt(() => openEditor().then(() => editor?.focus()));
    },
    dispose() {
      for (const stop of stops) stop();
      removeEventListener("leaving", keepDraft);
      void attempt(() => define(null, null));
    },
  };
}
