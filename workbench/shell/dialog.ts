import { html } from "./html.ts";
import { flatten, type Content } from "./cells.ts";

/** Asks before acting. Resolves true on the named button, and false on Cancel or Escape. */
export function confirmed(title: string, content: Content, action: string): Promise<boolean> {
  const dialog: HTMLDialogElement = html<HTMLDialogElement>`<dialog aria-label=${title}>
    <form method="dialog">
      <h2>${title}</h2>
      ${flatten(content)}
      <div class="buttons">
        <button class="primary" value="confirmed">${action}</button>
        <button type="button" onclick=${() => dialog.close()}>Cancel</button>
      </div>
    </form>
  </dialog>`;
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "confirmed");
    });
  });
}
