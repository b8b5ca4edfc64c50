/** Runs one page's cells in Observable's runtime, which reruns each when a name that it reads changes. */
import { Runtime, type Variable } from "@observablehq/runtime";
import { signal, type ReadonlySignal } from "@preact/signals-core";
import { messageOf } from "../../../engine/input-error.ts";
import { listOf } from "../../../engine/words.ts";
import { html } from "../../../reports/html.ts";
import { callout } from "../cells.ts";
import { pacerOf } from "../figure-cell.ts";
import { compileCell, type CompiledCell } from "./compile.ts";
import { outputIn } from "./output.ts";
import { FUNCTIONS, LIBRARIES, STUDY_VALUES, type PageNames } from "./scope.ts";

/** Wraps each run of code that the reader wrote, or agreed to. */
export type Watch = <T>(run: () => Promise<T>) => Promise<T>;

export interface RunningCell {
  /** Replaces the cell's code. Null runs nothing. `watch` is given for code that did not ship with the page. */
  define(code: string | null, watch?: Watch): void;
}

export interface Runner {
  cellIn(output: HTMLElement): RunningCell;
  /** The value of every name as it now stands, for the editor to complete. */
  names(): Promise<object>;
}

/** The runtime passes a failure on to dependent cells by its message alone. */
const WAITING = "Waiting for a fit of the study’s sheets.";

/** Each run of a cell gets its own of these. */
const PER_RUN = ["display", "view"];

export function createRunner(pageNames: PageNames): Runner {
  const given = Object.entries<unknown>({
    ...FUNCTIONS,
    ...STUDY_VALUES,
    width: columnWidth(),
    ...pageNames,
  });
  const followed = given.filter((entry): entry is [string, ReadonlySignal<unknown>] => isSignal(entry[1]));
  const fixed = given.filter(([, value]) => !isSignal(value));
  const main = new Runtime({
    ...Object.fromEntries(fixed.map(([name, value]) => [name, () => value])),
    ...LIBRARIES,
  }).module();
  const taken = new Set([
    ...given.map(([name]) => name),
    ...Object.keys(LIBRARIES),
    ...PER_RUN,
    "invalidation",
  ]);

  for (const [name, source] of followed) {
    const variable = main.variable();
    // It is slow to make for a long sheet, so it is not followed: the runtime asks for it if a cell reads it.
    if (name === "rows") {
      variable.define(name, ["fit"], () => source.peek());
      continue;
    }
    source.subscribe((value) =>
      variable.define(name, [], () => {
        if (value === null && name in STUDY_VALUES) throw new Error(WAITING);
        // A copy, so that no slip in a cell can change what is written to the engine.
        return structuredClone(value);
      }),
    );
  }

  let definedCount = 0;

  function cellIn(output: HTMLElement): RunningCell {
    const show = outputIn(output);
    const whenDue = pacerOf(output);
    let variables: Variable[] = [];

    function start(cell: CompiledCell, watch: Watch | undefined): void {
      const name = `cell ${++definedCount}`;
      const inputs = cell.inputs.filter((input) => !PER_RUN.includes(input));
      const shared = cell.outputs.filter((declared) => !taken.has(declared));
      const note = hiddenNamesNote(cell.outputs.filter((declared) => taken.has(declared)));
      output.dataset.shares = shared.join(" ");

      async function run(invalidation: Promise<void>, ...values: unknown[]): Promise<unknown> {
        let isCurrent = true;
        void invalidation.then(() => (isCurrent = false));
        // No other cell waits on this one, so out of sight it can wait for a slider to pause.
        if (shared.length === 0) await new Promise<void>(whenDue);
        if (!isCurrent) return;
        const displayed: unknown[] = [];
        const display = <T>(value: T): T => (
          isCurrent && show([...displayed, value]),
          displayed.push(value),
          value
        );
        const own: Record<string, unknown> = { display, view: (input: Input) => valuesOf(display(input)) };
        const all = cell.inputs.map((input) =>
          PER_RUN.includes(input) ? own[input] : values[inputs.indexOf(input)],
        );
        // The runtime would not start the next run until this one ended, which it may never do.
        const attempt = (): Promise<Awaited<ReturnType<typeof cell.run>> | void> =>
          Promise.race([cell.run(all), invalidation]);
        const ended = await (watch ? watch(attempt) : attempt());
        if (!ended || !isCurrent) return;
        if (!displayed.includes(ended.value)) displayed.push(ended.value);
        show([...displayed, note]);
        return ended.declared;
      }

      function rejected(error: unknown): void {
        if (variables[0] !== whole) return;
        if (messageOf(error) !== WAITING) show([problem(error)]);
        // The page says once why there is no fit, so its own cells need not.
        else show([watch && html`<p class="small">${WAITING}</p>`]);
      }

      const whole = main.variable({ rejected }).define(name, ["invalidation", ...inputs], run);
      variables = [
        whole,
        ...shared.map((each) =>
          main.variable().define(each, [name], (declared: Record<string, unknown>) => declared[each]),
        ),
      ];
    }

    return {
      define(code, watch) {
        for (const variable of variables.splice(0)) variable.delete();
        if (code === null) return show([]);
        try {
          start(compileCell(code), watch);
        } catch (error) {
          show([problem(error)]);
        }
      },
    };
  }

  async function names(): Promise<object> {
    const [Plot, d3, Inputs] = await Promise.all([
      LIBRARIES.Plot(),
      LIBRARIES.d3(),
      import("@observablehq/inputs"),
    ]);
    const all = { ...Object.fromEntries(fixed), Plot, d3, Inputs };
    for (const [name, source] of followed) Object.defineProperty(all, name, { get: () => source.peek() });
    return all;
  }

  return { cellIn, names };
}

function isSignal(value: unknown): value is ReadonlySignal<unknown> {
  return typeof value === "object" && value !== null && "subscribe" in value;
}

function columnWidth(): ReadonlySignal<number> {
  const width = signal(640);
  const column = document.querySelector("main section");
  if (column) new ResizeObserver(() => (width.value = column.clientWidth)).observe(column);
  return width;
}

function problem(error: unknown): Element {
  // The runtime names the input, where the fault lies in another cell.
  const { input } = Object(error) as { input?: unknown };
  const message = messageOf(error);
  const isPassedOn = typeof input === "string" && !message.startsWith(`${input} `);
  return callout(
    "problem",
    isPassedOn ? `It needs “${input}”, from a cell that failed. ${message}` : message,
    "This cell failed",
  );
}

function hiddenNamesNote(names: readonly string[]): Element | null {
  if (names.length === 0) return null;
  return html`<p class="small">
    The page already has ${listOf(names.map((name) => `“${name}”`))}. Other cells see the page’s, and not this
    cell’s.
  </p>`;
}

type Input = EventTarget & { readonly value: unknown };

/** The runtime takes a generator's values one a frame, and reruns the cells that read it. */
async function* valuesOf(input: Input): AsyncGenerator {
  for (;;) {
    const changed = new Promise((resolve) => input.addEventListener("input", resolve, { once: true }));
    yield input.value;
    await changed;
  }
}
