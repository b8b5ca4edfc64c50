import { html } from "./html.ts";
import { flatten, type Content } from "./cells.ts";
import { button } from "./inputs.ts";
import { attempt } from "./notify.ts";

interface FileOptions {
  readonly label: string;
  readonly accept?: string;
  readonly multiple?: boolean;
  readonly onFiles: (files: File[]) => unknown;
}

export function fileButton({ label, accept, multiple, onFiles }: FileOptions): Element {
  const choose = (): void => {
    const files = [...(input.files ?? [])];
    // Cleared, so that choosing the same file again is heard.
    input.value = "";
    if (files.length > 0) void attempt(() => onFiles(files));
  };
  const input: HTMLInputElement = html<HTMLInputElement>`<input
    type="file"
    hidden
    aria-label=${label}
    accept=${accept}
    multiple=${multiple}
    onchange=${choose}
  />`;
  return html`<span>${button(label, () => input.click())}${input}</span>`;
}

/** A place to drop files, with a button for those who cannot drag. */
export function dropZone(options: FileOptions, hint: Content, ...moreButtons: readonly Content[]): Element {
  const over = (event: DragEvent): void => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
  };
  const drop = (event: DragEvent): void => {
    over(event);
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) void attempt(() => options.onFiles(files));
  };
  const zone: Element = html`<div class="drop-zone" ondragover=${over} ondragleave=${over} ondrop=${drop}>
    <p>${hint}</p>
    <div class="buttons">${fileButton(options)}${flatten(moreButtons)}</div>
  </div>`;
  return zone;
}
