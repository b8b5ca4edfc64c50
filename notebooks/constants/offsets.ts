import { formatConstant, titleOf } from "../../calibration/display.ts";
import { titleOfChoice, withOffsets } from "../../calibration/profile/offsets.ts";
import { OFFSET_NAMES, type OffsetSet } from "../../calibration/profile/profile.ts";
import { html, type Content } from "../../reports/html.ts";
import { live, provenanceBadge } from "../../workbench/shell/cells.ts";
import { writeProfile } from "../../workbench/shell/history-cells.ts";
import { button } from "../../workbench/shell/inputs.ts";
import { profile } from "../../workbench/shell/study.ts";
import { listingTable } from "./listing.ts";

function remove(set: OffsetSet): Promise<boolean> {
  const before = profile.value;
  const after = withOffsets(
    before,
    before.offsets!.filter((other) => other !== set),
  );
  return writeProfile(before, after, {
    what: "the profile without these offsets",
    says: `removing the offsets of: ${titleOfChoice(set)}`,
  });
}

function setListing(set: OffsetSet): Content {
  const title = titleOfChoice(set);
  const rows = OFFSET_NAMES.flatMap((name) => {
    const constant = set.constants[name];
    if (constant === undefined) return [];
    const { value, sd, provenance, source } = constant;
    const shown = html`<span class="number">${formatConstant(name, value, sd)}</span>`;
    return [[titleOf(name), shown, provenanceBadge(provenance), html`<small>${source}</small>`]];
  });
  return [
    html`<div class="offset-set">
      <h3>${title}</h3>
      ${button("Remove", () => remove(set), { look: "quiet", name: `Remove: ${title}` })}
    </div>`,
    listingTable(title, rows),
  ];
}

export function offsetsCell(): Element {
  return live(() => {
    const { offsets = [] } = profile.value;
    if (offsets.length === 0)
      return html`<p>
        Every squidger and both sizes of wink play by the offsets above. To tell them apart, give your sheet a
        <code>squidger</code> column, group the fit by squidger or by wink in
        <a href="calibrate.html">Calibrate</a>, and write it.
      </p>`;
    return [
      html`<p>
        A shot takes each offset from the first of these that has it: its squidger with its size of wink, its
        squidger, its size, and the fitted constants above.
      </p>`,
      offsets.map(setListing),
    ];
  });
}
