import { html, type Content } from "../../reports/html.ts";
import { button } from "./inputs.ts";
import { attempt } from "./notify.ts";

interface FileOptions {
  readonly label: string;
  readonly accept?: string;
  readonly multiple?: boolean;
  readonly onFiles: (files: File[]) => unknown;
}

interface DropOptions extends FileOptions {
  /** Takes a drop that misses the zone, which would otherwise make the browser leave the page. */
  readonly wholePage?: boolean;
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
export function dropZone(options: DropOptions, hint: Content, ...moreButtons: readonly Content[]): Element {
  const zone = html<HTMLElement>`<div class="drop-zone">
    <p>${hint}</p>
    <div class="buttons">${fileButton(options)}${moreButtons}</div>
  </div>`;
  const follow = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    const files = [...event.dataTransfer.files];
    if (event.type === "drop" && files.length > 0) void attempt(() => options.onFiles(files));
  };
  const target = options.wholePage ? document.documentElement : zone;
  for (const type of ["dragover", "dragleave", "drop"] as const) target.addEventListener(type, follow);
  return zone;
}

/** Long enough for any browser to have begun saving. */
const LINK_LIFE_MS = 60_000;

export function download(name: string, content: BlobPart, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFE_MS);
}
