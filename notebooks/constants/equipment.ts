import { signal, untracked } from "@preact/signals-core";
import { withEquipment, type EquipmentName } from "../../calibration/profile/edit.ts";
import { EQUIPMENT_SPECS } from "../../engine/constants.ts";
import { InputError } from "../../engine/input-error.ts";
import { titleOf } from "../../calibration/display.ts";
import { profile, savedSignal } from "../../workbench/shell/study.ts";
import { callout, live } from "../../workbench/shell/cells.ts";
import { html, type Content } from "../../reports/html.ts";
import { constantInput, button, buttons, checkbox, linked, typingIn } from "../../workbench/shell/inputs.ts";
import { holdsRefusal } from "../../workbench/shell/notify.ts";
import { writeProfile } from "../../workbench/shell/history-cells.ts";
import { z } from "zod";
import { listing } from "./listing.ts";

const names = Object.keys(EQUIPMENT_SPECS) as EquipmentName[];
const edits = savedSignal(
  "equipment-edits",
  "your equipment edits",
  z.partialRecord(z.enum(names), z.number()),
  {},
);
const measured = signal(false);

async function save(table: Element): Promise<void> {
  if (holdsRefusal(table))
    throw new InputError("Nothing was written. Correct the value that is marked, or discard the edits.");
  const before = profile.value;
  const after = withEquipment(before, edits.value, measured.value);
  const changesWinks = Object.keys(edits.value).some((name) => /^(large|small|wink|felt)/.test(name));
  const refit = callout(
    "warning",
    "The fitted constants were found with the old sizes and masses. Fit your sheets again, and write the result.",
  );
  const followed = html`<p class="small">
    The energy return moves with the mass, so that shots go as far as they did. A mass that is still a guess
    keeps its ratio to the other.
  </p>`;
  const warnings = [
    after.constants.energyReturn.value === before.constants.energyReturn.value ? null : followed,
    changesWinks && after.fittedFrom.length > 0 ? refit : null,
  ];
  if (await writeProfile(before, after, { what: "this equipment", says: "writing the equipment", warnings }))
    edits.value = {};
}

export function equipmentEditor(): Content {
  const input = (name: EquipmentName): Content =>
    constantInput(
      linked(
        () => edits.value[name] ?? profile.value.constants[name].value,
        (value) => (edits.value = { ...edits.value, [name]: value }),
      ),
      name,
      titleOf(name),
    );
  // Rebuilt on discarding, which clears any value that was refused and so never reached the edits.
  const discards = signal(0);
  const table = live(() => (discards.value, untracked(() => listing("Equipment", EQUIPMENT_SPECS, input))));
  const discard = (): void => {
    edits.value = {};
    discards.value++;
  };
  const disabled = (): boolean => Object.keys(edits.value).length === 0 && typingIn.value === null;
  return [
    table,
    checkbox(measured, "I measured the values that I changed"),
    buttons(
      button("Write equipment", () => save(table), { look: "primary", disabled }),
      button("Discard edits", discard),
    ),
  ];
}
