/**
 * A page's editable cells: those it ships with, and the plots and cells that the reader adds. Changes and additions
 * are kept in the study. What runs, edits or plots them is fetched only once the page has one that needs it.
 */
import { batch, computed, effect, signal, untracked } from "@preact/signals-core";
import { z } from "zod";
import { InputError } from "../../../engine/input-error.ts";
import { html, type Content } from "../../../reports/html.ts";
import { callout, live, section } from "../cells.ts";
import { button, buttons, linked } from "../inputs.ts";
import { progressBar } from "../job.ts";
import { attempt, notify } from "../notify.ts";
import { randomId } from "../stores/start.ts";
import { savedSignal } from "../study.ts";
import { codeCell, type MountedCell } from "./code-cell.ts";
import "./editable.css";
import { hangGuard } from "./hang-guard.ts";
import { setStanding, standingOf, type Standing } from "./permission.ts";
import type { PlotChoice } from "./plot-cell.ts";
import type { Runner } from "./runner.ts";
import type { PageNames } from "./scope.ts";
import { shippedCells } from "./shipped.ts";

const MOST_CELLS = 100;

/** A cell whose id is the name of one that ships is a change to it. Any other was added. */
const CELLS = z
  .array(
    z.union([
      z.strictObject({ id: z.string(), code: z.string() }),
      z.strictObject({
        id: z.string(),
        plot: z.strictObject({ y: z.string(), x: z.string(), colour: z.string().nullable() }),
      }),
    ]),
  )
  .max(2 * MOST_CELLS);
type SavedCell = z.infer<typeof CELLS>[number];

const FIRST_CODE = `// A cell shows the value of its last line. Try fit, profile, Plot.plot(…) or figures.residuals(fit).
Inputs.table(rows, { select: false });`;

export interface NotebookCells {
  /** One of the cells that ship, to place on the page. */
  cell(this: void, name: string): Element;
  /** The section that holds what the reader adds. */
  readonly added: Element;
}

/** `file` is the text of the page's cells.js. */
export function notebookCells(page: string, names: PageNames, file = ""): NotebookCells {
  const shipped = shippedCells(file);
  const saved = savedSignal<SavedCell[]>(`${page}-cells`, "your cells", CELLS, []);
  const savedAs = (id: string): SavedCell | undefined => saved.value.find((cell) => cell.id === id);
  const withStanding = (standing: Standing): { id: string; code: string }[] =>
    saved.value.flatMap((cell) =>
      "code" in cell && standingOf(page, cell.id, cell.code) === standing ? cell : [],
    );
  const changeStanding = (from: Standing, to: Standing): void =>
    batch(() => withStanding(from).forEach(({ id, code }) => setStanding(page, id, code, to)));

  const guard = hangGuard(page);
  const isChecked = signal(false);
  void guard.hasHung.then((hasHung) => {
    if (hasHung) changeStanding("agreed", "stopped");
    isChecked.value = true;
  });

  const loading = signal<number | null>(null);
  let started: Promise<Runner> | undefined;
  function runner(): Promise<Runner> {
    if (started === undefined) loading.value = 0;
    return (started ??= import("./runner.ts")
      .then(({ createRunner }) => createRunner(names))
      .finally(() => (loading.value = null)));
  }

  function put(cell: SavedCell): void {
    const all = saved.peek();
    saved.value = all.some(({ id }) => id === cell.id)
      ? all.map((each) => (each.id === cell.id ? cell : each))
      : [...all, cell];
  }

  function putCode(id: string, code: string, standing: Standing): void {
    batch(() => (setStanding(page, id, code, standing), put({ id, code })));
  }

  function remove(id: string): void {
    if (savedAs(id) === undefined) return;
    saved.value = saved.value.filter((cell) => cell.id !== id);
    notify(`${shipped.has(id) ? "Reset" : "Removed"}. The history in Studies can undo that.`);
    if (!shipped.has(id)) addCellButton.focus();
  }

  function mountCode(id: string): MountedCell {
    return codeCell({
      name: id,
      shipped: shipped.get(id) ?? null,
      saved: computed(() => {
        const cell = savedAs(id);
        if (cell === undefined || !("code" in cell)) return null;
        return { code: cell.code, standing: isChecked.value ? standingOf(page, id, cell.code) : null };
      }),
      runner,
      guard,
      save: (code, standing) => putCode(id, code, standing),
      remove: () => remove(id),
    });
  }

  function mountPlot(id: string, first: PlotChoice): MountedCell {
    const element = html`<div class="cell changed" role="group" aria-label="Plot: ${id}"></div>`;
    const latest = signal(first);
    const dispose = effect(() => {
      const cell = savedAs(id);
      if (cell && "plot" in cell) latest.value = cell.plot;
    });
    const choice = linked(
      () => latest.value,
      (plot) => put({ id, plot }),
    );
    const toCode = (code: string): void => (putCode(id, code, "agreed"), mounted.get(`code ${id}`)?.open());
    const built = attempt(async () => {
      const { plotBuilder } = await import("./plot-cell.ts");
      element.append(html.fragment`${plotBuilder(choice, { toCode, remove: () => remove(id) })}`);
    });
    return { element, dispose, open: () => void built.then(() => element.querySelector("select")?.focus()) };
  }

  const list = html`<div></div>`;
  const mounted = new Map<string, MountedCell>();
  function showAdded(cells: readonly SavedCell[]): void {
    const added = new Map(
      cells
        .filter(({ id }) => !shipped.has(id))
        .map((cell) => [`${"code" in cell ? "code" : "plot"} ${cell.id}`, cell]),
    );
    for (const [key, cell] of mounted) {
      if (added.has(key)) continue;
      cell.dispose();
      cell.element.remove();
      mounted.delete(key);
    }
    for (const [index, [key, cell]] of [...added].entries()) {
      if (!mounted.has(key))
        mounted.set(key, "code" in cell ? mountCode(cell.id) : mountPlot(cell.id, cell.plot));
      const { element } = mounted.get(key)!;
      if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
    }
  }
  saved.subscribe((cells) => untracked(() => showAdded(cells)));

  function newId(): string {
    if (mounted.size >= MOST_CELLS)
      throw new InputError(`A page holds at most ${MOST_CELLS} added cells and plots. Remove one first.`);
    return `cell-${randomId(4)}`;
  }

  function addCell(): void {
    const id = newId();
    putCode(id, FIRST_CODE, "agreed");
    mounted.get(`code ${id}`)?.open();
  }

  async function addPlot(): Promise<void> {
    const id = newId();
    put({ id, plot: await (await import("./plot-cell.ts")).firstChoice() });
    mounted.get(`plot ${id}`)?.open();
  }

  function stoppedNote(): Content {
    if (withStanding("stopped").length === 0) return null;
    const runAll = button("Run the stopped cells", () => changeStanding("stopped", "agreed"));
    const advice = html`<p>
      This page hung or was cut off while your cells were running, so they are stopped. Mend or remove the one
      at fault, then run the rest.
    </p>`;
    return callout("warning", [advice, buttons(runAll)], "Your cells are stopped");
  }

  const addCellButton = button("Add a cell", addCell);
  return {
    cell(name) {
      if (!shipped.has(name)) throw new Error(`The ${page} page has no cell “${name}”.`);
      return mountCode(name).element;
    },
    added: section(
      "Your own questions",
      html`<p>
        Plot any column of your sheets against another, or against what the fit found. Or write a cell of
        JavaScript, which can read <code>rows</code>, <code>fit</code> and <code>profile</code>, and use the
        engine, <code>figures</code>, <code>Plot</code>, <code>d3</code> and <code>Inputs</code>. Both follow
        the data, and are saved with the study.
      </p>`,
      live(stoppedNote),
      list,
      buttons(
        button("Plot Y against X", addPlot),
        addCellButton,
        progressBar({ progress: loading, cancel() {} }, "Starting the cells"),
      ),
    ),
  };
}

/** For a page that ships no cells: the section where the reader adds their own. */
export function ownCells(page: string, names: PageNames = {}): Element {
  return notebookCells(page, names).added;
}
