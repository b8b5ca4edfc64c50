// Refuses cycles between folders, at any depth: `npm run lint` runs it.
// Within every folder, the subfolders and files must import one another one way only. Imports of types count.
// Oxlint sees only cycles of files, and dependency-cruiser 17 misses two folders tied through their subfolders.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { parseSync, Visitor } from "vite";

/** Each source file, with the files that it imports. Paths are from the root, with forward slashes. */
export type Imports = ReadonlyMap<string, readonly string[]>;

/** From each file or folder to the siblings that it imports from, with the imports that make it so. */
type SiblingGraph = Map<string, Map<string, string[]>>;

const FOLDERS = ["engine", "calibration", "reports", "workbench", "notebooks"];

export function importsOf(file: string, source: string): string[] {
  const specifiers: unknown[] = [];
  const add = ({ source }: { source: object | null }): void => {
    if (source !== null && "value" in source) specifiers.push(source.value);
  };
  new Visitor({
    ImportDeclaration: add,
    ImportExpression: add,
    ExportAllDeclaration: add,
    ExportNamedDeclaration: add,
    TSImportType: add,
  }).visit(parseSync(file, source).program);
  return specifiers
    .map(String)
    .filter((specifier) => /^\..*\.[jt]s$/.test(specifier))
    .map((specifier) => posix.join(posix.dirname(file), specifier));
}

function siblingGraph(imports: Imports): SiblingGraph {
  const graph: SiblingGraph = new Map();
  for (const [file, targets] of imports) {
    for (const target of new Set(targets)) {
      const paths = [file, target].map((path) => path.split(/(?<=\/)/));
      const fork = paths[0]!.findIndex((part, depth) => part !== paths[1]![depth]);
      const [from = "", to = ""] = paths.map((parts) => parts.slice(0, fork + 1).join(""));
      const edges = graph.get(from) ?? new Map<string, string[]>();
      graph.set(from, edges.set(to, [...(edges.get(to) ?? []), `${file} imports ${target}`]));
    }
  }
  return graph;
}

/** Breadth first, so that the cycle is as short, and as easy to mend, as it can be. */
function shortestCycle(graph: SiblingGraph, start: string): string[] | undefined {
  const paths = new Map([[start, [start]]]);
  for (const [node, path] of paths) {
    for (const next of graph.get(node)?.keys() ?? []) {
      if (next === start) return path;
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return undefined;
}

/** A description of each cycle, with a few of the imports behind each step. */
export function findCycles(imports: Imports): string[] {
  const graph = siblingGraph(imports);
  const found = new Map<string, string>();
  for (const start of graph.keys()) {
    const cycle = shortestCycle(graph, start);
    if (cycle === undefined) continue;
    const steps = cycle.flatMap((from, index) => {
      const causes = graph.get(from)?.get(cycle[index + 1] ?? start) ?? [];
      return causes.length > 3 ? [...causes.slice(0, 2), `  and ${causes.length - 2} more`] : causes;
    });
    found.set(cycle.toSorted().join(), [[...cycle, start].join(" → "), ...steps].join("\n    "));
  }
  return [...found.values()];
}

if (process.argv[1] === import.meta.filename) {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  )
    .filter((file) => /(?<!\.test)\.[jt]s$/.test(file))
    .map((file) => file.replaceAll(sep, "/"));
  const cycles = findCycles(
    new Map(files.map((file) => [file, importsOf(file, readFileSync(file, "utf8"))])),
  );
  for (const cycle of cycles) console.error(`Import cycle: ${cycle}\n`);
  if (cycles.length > 0) process.exitCode = 1;
}
