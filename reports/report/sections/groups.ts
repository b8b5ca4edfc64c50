import { groupsFigure, trendsFigure } from "../../figures/groups.ts";
import { findingsList, groupTables, testLines } from "../../group-tables.ts";
import { html } from "../../html.ts";
import { table, type Section } from "../section.ts";

export const GROUPS: Section = {
  id: "groups",
  title: "Groups and trends",
  body({ result, figure }) {
    const { trends = [] } = result;
    const tables = groupTables(result);
    if (tables.length === 0 && trends.length === 0) return null;
    const [dots, lines] = [groupsFigure(result), trendsFigure(result)];
    return [
      tables.length === 0
        ? null
        : html`<p>
            The groups are fitted together, and share every constant that is not listed here. A test compares
            groups that are alike in every other column, and allows for how many tests were made.
          </p>`,
      tables.map(({ title, columns, rows }) => table(title, columns, rows, "dense")),
      findingsList(testLines(result)),
      dots && figure(dots),
      findingsList(trends.map(({ message }) => message)),
      lines && figure(lines),
    ];
  },
};
