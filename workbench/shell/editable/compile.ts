/** Turns a cell's code into a function of the names that it reads. Nothing is run here. */
import { parseCell } from "@observablehq/parser";
import type { Pattern, Statement } from "acorn";

export interface CompiledCell {
  /** The names that it reads from outside. */
  readonly inputs: readonly string[];
  /** The names that it declares at its top level. */
  readonly outputs: readonly string[];
  /** Takes a value for each input. `value` is that of the last statement, if that is an expression. */
  run(values: readonly unknown[]): Promise<{ value: unknown; declared: Readonly<Record<string, unknown>> }>;
}

type Body = (share: (read: () => Record<string, unknown>) => void, ...values: unknown[]) => Promise<unknown>;

/** Stands for the cell's file in a stack trace. */
const FILE = "winkbench-cell";
/** The lines that `Function` puts above a body, as the language prescribes. */
const HEADER_LINES = 2;
let compiledCount = 0;

/** Throws a SyntaxError. That, and an error thrown by `run`, starts with the line where that is known. */
export function compileCell(code: string): CompiledCell {
  const { body, references } = parse(code);
  const inputs = [...new Set(references.map(({ name }) => name))];
  const outputs = [...new Set(body.body.flatMap(declaredBy))];
  const last = body.body.at(-1);
  // Positions count the brace that `parse` adds.
  const returning =
    last?.type === "ExpressionStatement"
      ? `${code.slice(0, last.start - 1)};return ${code.slice(last.start - 1)}`
      : code;
  const file = `${FILE}-${++compiledCount}.js`;
  const text = `"use strict"; return async ($share, ${inputs.join()}) => { $share(() => ({${outputs.join()}})); ${returning}\n}\n//# sourceURL=${file}`;
  // oxlint-disable-next-line typescript/no-implied-eval -- Running the reader's code is the purpose.
  const compiled = (new Function(text) as () => Body)();
  return {
    inputs,
    outputs,
    async run(values) {
      let read = (): Record<string, unknown> => ({});
      try {
        const value = await compiled((given) => (read = given), ...values);
        return { value, declared: read() };
      } catch (error) {
        throw withLine(error, file);
      }
    },
  };
}

function parse(code: string): ReturnType<typeof parseCell> {
  try {
    return parseCell(`{${code}\n}`, { ecmaVersion: "latest" });
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    if (loc === undefined) throw error;
    const lines = code.split("\n").length;
    const fault = message.startsWith("'import' and 'export'")
      ? "A cell needs no import or export: the API, Plot, d3 and Inputs are there already"
      : loc.line > lines
        ? "The code stops short. Is a bracket left open?"
        : message.replace(/ \(\d+:\d+\)$/, "");
    throw new SyntaxError(`Line ${Math.min(loc.line, lines)}: ${fault}`);
  }
}

function withLine(error: unknown, file: string): unknown {
  if (!(error instanceof Error)) return error;
  const line = Number.parseInt(error.stack?.split(`${file}:`)[1] ?? "") - HEADER_LINES;
  return line > 0 ? new Error(`Line ${line}: ${error.message}`, { cause: error }) : error;
}

function declaredBy(statement: Statement): string[] {
  if (statement.type === "VariableDeclaration")
    return statement.declarations.flatMap(({ id }) => namesIn(id));
  return statement.type === "FunctionDeclaration" || statement.type === "ClassDeclaration"
    ? [statement.id.name]
    : [];
}

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "ObjectPattern":
      return pattern.properties.flatMap((part) => namesIn(part.type === "Property" ? part.value : part));
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    default:
      return [];
  }
}
