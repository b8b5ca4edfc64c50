import { compareProfiles } from "../../calibration/profile/compare.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import type { Provenance } from "../../engine/provenance.ts";
import { dataTable, type Content, html } from "../../reports/html.ts";
import { provenanceBadge } from "./cells.ts";

/** What differs between two profiles, side by side. */
export function profileChanges(before: Profile, after: Profile, titles = ["Old", "New"]): Element {
  const changes = compareProfiles(before, after).filter(({ changed }) => changed);
  if (changes.length === 0) return html`<p>Every constant is the same.</p>`;
  const side = (value: string, label: string): Content => [
    html`<span class="number">${value}</span>`,
    " ",
    label === "" ? null : provenanceBadge(label as Provenance),
  ];
  return dataTable(
    titles.join(" against "),
    ["Constant", ...titles, "Change"],
    changes.map((row) => [
      row.title,
      side(row.before, row.labelBefore),
      side(row.after, row.labelAfter),
      row.shift,
    ]),
  );
}
