import { untracked } from "@preact/signals-core";
import { html, type Content } from "../../reports/html.ts";
import { messageOf } from "../../engine/input-error.ts";
import { plainly } from "./plain.ts";

interface Action {
  readonly label: string;
  readonly run: () => void;
}

const GOOD_NEWS_MS = 7000;

const tray = html`<div class="notices" aria-live="polite"></div>`;
document.body.append(tray);
const showing = new Map<string, Element>();

function show(message: string, tone: "good" | "problem", actions: readonly Action[]): () => void {
  const dismiss = (): void => notice.remove();
  const notice: Element = html`<div class="notice ${tone}" role=${tone === "problem" ? "alert" : "status"}>
    <p>${untracked(() => plainly(message))}</p>
    <div class="buttons">
      ${actions.map(({ label, run }) => html`<button onclick=${() => (dismiss(), run())}>${label}</button>`)}
      <button class="quiet" onclick=${dismiss}>Dismiss</button>
    </div>
  </div>`;
  showing.get(message)?.remove();
  showing.set(message, notice);
  tray.append(notice);
  return dismiss;
}

/** How earlier actions turned out. */
const outcomes: (() => void)[] = [];

/** Call it as a new action starts, so that "Nothing was written" cannot stand beside a later "Written". */
export function clearOutcomes(): void {
  for (const dismiss of outcomes.splice(0)) dismiss();
}

/** Good news, which goes away by itself. */
export function notify(message: string): void {
  const dismiss = show(message, "good", []);
  outcomes.push(dismiss);
  setTimeout(dismiss, GOOD_NEWS_MS);
}

/** Something that the user may do when it suits them. It stays until they answer. */
export function offer(message: string, action: Action): void {
  show(message, "good", [action]);
}

/** Bad news, which stays until it is dismissed or the returned function is called. */
export function complain(problem: unknown, ...actions: readonly Action[]): () => void {
  const message = messageOf(problem);
  show(message, "problem", actions);
  // By its words, since a repeat of the complaint takes its place.
  return () => showing.get(message)?.remove();
}

/** Runs what a user asked for, and shows any failure. A cancellation is no failure. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    if (!isCancellation(error)) outcomes.push(complain(error));
  }
}

export function isCancellation(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

/** Whether anything typed inside `container` is being refused, so that acting on it would use another value. */
export function holdsRefusal(container: Element): boolean {
  const refused = container.querySelector<HTMLElement>('.control [aria-invalid="true"]');
  refused?.focus();
  return refused !== null;
}

/** Asks before acting. Resolves true on the named button, and false on Cancel or Escape. */
export function confirmed(title: string, content: Content, action: string): Promise<boolean> {
  const dialog: HTMLDialogElement = html<HTMLDialogElement>`<dialog aria-label=${title}>
    <form method="dialog" onsubmit=${() => !holdsRefusal(dialog)}>
      <h2>${title}</h2>
      ${content}
      <div class="buttons">
        <button class="primary" value="confirmed">${action}</button>
        <button type="button" onclick=${() => dialog.close()}>Cancel</button>
      </div>
    </form>
  </dialog>`;
  // The second half of a double click that opened the dialog must not answer it.
  const ignoreRepeat = (event: MouseEvent): void => {
    if (event.detail > 1) event.preventDefault();
  };
  dialog.addEventListener("click", ignoreRepeat, { once: true });
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "confirmed");
    });
  });
}
