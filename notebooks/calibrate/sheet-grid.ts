import type { FittedRow } from "../../calibration/fit/result.ts";
import type { SheetTable } from "../../calibration/sheet/table.ts";
import type { NumberedRow } from "../../calibration/study/sheet-text.ts";
import type { Problem } from "../../calibration/text/problems.ts";
import { html } from "../../reports/html.ts";

export interface GridView {
  /** For its header and columns. */
  readonly table: SheetTable;
  /** The one with line 0 is the blank row that adds a row. */
  readonly rows: readonly NumberedRow[];
  readonly problems: readonly Problem[];
  /** By line. */
  readonly fitted: ReadonlyMap<number, FittedRow>;
}

const NARROWEST_CELL = 2;
const WIDEST_CELL = 24;
/** Stands for the exclude column, which is always shown first, whether or not the sheet has one yet. */
const EXCLUDE = -1;
/** Shown in the blank row, for the columns whose headers do not say what to type. */
const HINTS: Readonly<Record<string, string>> = {
  wink: "large/small",
  tilt: "pot/squop",
  target: "pot/squop",
};

/**
 * An editable page of a sheet. `update` changes the cells in place, since rebuilding them
 * would take the focus and swallow the click that ended an edit. A null column is an exclude column yet to be added.
 */
export function sheetGrid(
  writerFor: (row: number, column: number | null) => (value: string) => void,
  onRename: (column: number) => void,
): {
  element: Element;
  update(view: GridView): void;
} {
  const head = html`<tr></tr>`;
  const body = html<HTMLTableSectionElement>`<tbody onkeydown=${moveBetweenRows}></tbody>`;
  let current: GridView;
  let shownHeaders = "";
  /** The cell that is being typed in. Its text is left alone, whatever a fit or another tab brings. */
  let typing: { readonly input: HTMLInputElement; readonly write: (value: string) => void } | null = null;

  function enterTyping(): void {
    const entered = typing;
    typing = null;
    entered?.write(entered.input.value);
  }

  function newRow(position: number, columns: readonly number[]): Element {
    const cell = (column: number): Element => {
      const begin = (): void => {
        const source = column === EXCLUDE ? excludeColumn(current.table) : column;
        typing ??= { input, write: writerFor(current.rows[position]!.row, source < 0 ? null : source) };
      };
      const input = html<HTMLInputElement>`<input
        type="text"
        spellcheck="false"
        autocomplete="off"
        class=${current.table.columns[column]?.role}
        oninput=${begin}
        onchange=${enterTyping}
        onblur=${enterTyping}
      />`;
      return html`<td>${input}</td>`;
    };
    return html`<tr>
      <th scope="row"></th>
      ${columns.map(cell)}
    </tr>`;
  }

  function header(column: number, title: string): Element {
    if (column === EXCLUDE) return html`<th scope="col">${title}</th>`;
    return html`<th scope="col">
      <button
        type="button"
        title="Rename this column"
        data-column=${column}
        onclick=${() => onRename(column)}
      >
        ${breakable(title)}
      </button>
    </th>`;
  }

  function update(view: GridView): void {
    current = view;
    const { table, rows } = view;
    const excludeAt = excludeColumn(table);
    const columns = [EXCLUDE, ...table.columns.keys()].filter(
      (index) => index === EXCLUDE || index !== excludeAt,
    );
    const titles = columns.map((index) => titleOf(table, index));
    if (JSON.stringify([columns, titles]) !== shownHeaders) {
      shownHeaders = JSON.stringify([columns, titles]);
      head.replaceChildren(
        html`<th scope="col">Line</th>`,
        ...columns.map((column) => header(column, titleOf(table, column))),
      );
      if (typing !== null) queueMicrotask(enterTyping);
      body.replaceChildren();
    }
    const headerLine = table.grid.rows[table.headerRow]?.line;
    for (const rename of head.querySelectorAll("button")) {
      const isBad = view.problems.some(
        ({ line, column }) => line === headerLine && String(column) === rename.dataset.column,
      );
      rename.setAttribute("aria-invalid", String(isBad));
    }
    while (body.rows.length > rows.length) body.deleteRow(-1);
    while (body.rows.length < rows.length) body.append(newRow(body.rows.length, columns));
    const sources = columns.map((index) => (index === EXCLUDE ? excludeAt : index));
    rows.forEach((row, position) =>
      fillRow(body.rows[position] as HTMLTableRowElement, view, row, sources, titles, typing?.input),
    );
  }

  const element = html`<div class="table-frame sheet-grid">
    <table aria-label="The sheet’s cells">
      <thead>
        ${head}
      </thead>
      ${body}
    </table>
  </div>`;
  return { element, update };
}

function excludeColumn({ columns }: SheetTable): number {
  return columns.findIndex((column) => column.role === "text" && column.field === "exclude");
}

/** A header may wrap after an underscore, which keeps its column narrow. */
function breakable(title: string): (Node | string)[] {
  return title.split(/(?<=_)/).flatMap((part) => [part, document.createElement("wbr")]);
}

function titleOf({ columns }: SheetTable, index: number): string {
  const column = columns[index];
  if (column === undefined) return "Exclude";
  return column.role === "ignored" ? `${column.header} (your own)` : column.header;
}

function fillRow(
  element: HTMLTableRowElement,
  view: GridView,
  { line, cells }: NumberedRow,
  sources: number[],
  titles: string[],
  typedIn: HTMLInputElement | undefined,
): void {
  const problems = view.problems.filter((problem) => problem.line === line);
  const fitted = view.fitted.get(line);
  const remark = problems.length > 0 ? "error" : remarkOn(fitted);
  element.className = remark;
  element.title = fitted?.reason ?? "";
  element.cells[0]?.replaceChildren(line === 0 ? "new" : String(line), html`<small>${remark}</small>`);
  element.querySelectorAll("input").forEach((input, position) => {
    const source = sources[position] ?? EXCLUDE;
    const text = cells[source] ?? "";
    const problem = problems.find(({ column }) => column === source);
    if (input !== typedIn && input.value !== text) input.value = text;
    const column = view.table.columns[source];
    const hint = line === 0 && column?.role === "text" ? HINTS[column.field] : undefined;
    input.placeholder = position === 0 && line > 0 ? "give a reason" : (hint ?? "");
    input.disabled = position === 0 && line === 0;
    input.size = Math.min(Math.max(text.length, input.placeholder.length, NARROWEST_CELL), WIDEST_CELL);
    input.title = problem?.message ?? "";
    input.setAttribute("aria-label", `${titles[position]}, ${line === 0 ? "new row" : `line ${line}`}`);
    input.setAttribute("aria-invalid", String(problem !== undefined));
  });
}

function remarkOn(fitted: FittedRow | undefined): string {
  if (fitted?.use === "excluded") return "excluded";
  if (fitted?.use === "uninformative") return "unused";
  return fitted?.outlier ? "outlier" : "";
}

/** The arrows and Enter move within a column, as in a spreadsheet. */
function moveBetweenRows(event: KeyboardEvent): void {
  const cell = (event.target as Element).closest("td");
  const row = cell?.parentElement;
  const down = event.key === "ArrowDown" || event.key === "Enter";
  const next = down ? row?.nextElementSibling : event.key === "ArrowUp" ? row?.previousElementSibling : null;
  const input = cell && next?.children[cell.cellIndex]?.querySelector("input");
  if (!input) return;
  event.preventDefault();
  input.focus();
  input.select();
}
