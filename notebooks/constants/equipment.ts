import { signal } from "@preact/signals-core";
import { withEquipment, type EquipmentName } from "../../calibration/profile/edit.ts";
import { EQUIPMENT_SPECS } from "../../engine/constants.ts";
import { titleOf } from "../../reports/words.ts";
import { profile, profileState, writeProfile } from "../../workbench/shell/active-profile.ts";
import { callout } from "../../workbench/shell/cells.ts";
import type { Content } from "../../reports/html.ts";
import { constantInput, button, buttons, checkbox, linked } from "../../workbench/shell/inputs.ts";
import { confirmed, notify } from "../../workbench/shell/notify.ts";
import { profileChanges } from "../../workbench/shell/profile-changes.ts";
import { savedSignal } from "../../workbench/shell/storage.ts";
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

async function save(): Promise<void> {
  const basedOn = profileState.value;
  const next = withEquipment(basedOn.profile, edits.value, measured.value);
  const changesWinks = Object.keys(edits.value).some((name) => /^(large|small|wink|felt)/.test(name));
  const refit = callout(
    "warning",
    "The fitted constants were found with the old sizes and masses. Fit your sheets again, and write the result.",
  );
  const content = [
    profileChanges(basedOn.profile, next),
    changesWinks && next.fittedFrom.length > 0 ? refit : null,
  ];
  if (!(await confirmed("Write this equipment to the engine?", content, "Write"))) return;
  await writeProfile(next, basedOn);
  edits.value = {};
  notify("Written. The engine now uses this equipment.");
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
  const disabled = (): boolean => Object.keys(edits.value).length === 0;
  return [
    listing("Equipment", EQUIPMENT_SPECS, input),
    checkbox(measured, "I measured the values that I changed"),
    buttons(
      button("Write equipment", save, { look: "primary", disabled }),
      button("Discard edits", () => (edits.value = {}), { disabled }),
    ),
  ];
}
