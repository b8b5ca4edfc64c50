import { signal } from "@preact/signals-core";
import { countOf, listOf } from "../../engine/words.ts";
import { parseProfile, serialiseProfile } from "../../calibration/profile/parse.ts";
import type { Profile } from "../../calibration/profile/profile.ts";
import { checkFileSize } from "../../calibration/text/limits.ts";
import { profile, profileState, writeProfile } from "../../workbench/shell/active-profile.ts";
import { dataTable, type Content, html } from "../../reports/html.ts";
import { live } from "../../workbench/shell/cells.ts";
import { confirmed, notify } from "../../workbench/shell/notify.ts";
import { download, fileButton } from "../../workbench/shell/files.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { profileChanges } from "../../workbench/shell/profile-changes.ts";
import {
  otherProfiles,
  PRIORS,
  sameContents,
  savedProfiles,
  saveProfile,
} from "../../workbench/shell/profile-library.ts";
import { undoProfileButton } from "../../workbench/shell/undo-button.ts";

const comparedName = signal<string | null>(null);

function exportProfile(chosen: Profile): void {
  const stem =
    chosen.name
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "") || "profile";
  download(`${stem}.json`, serialiseProfile(chosen), "application/json");
}

async function importProfiles(files: File[]): Promise<void> {
  for (const file of files) {
    checkFileSize(file.size, file.name);
    const { name } = saveProfile(parseProfile(new Uint8Array(await file.arrayBuffer()), file.name));
    comparedName.value = name;
    notify(`Imported “${name}”. Choose Use to make the engine play by it.`);
  }
}

/** The new name, or null if the user thinks better of it. */
async function askName(title: string, action: string): Promise<string | null> {
  const input = html<HTMLInputElement>`<input
    type="text"
    required
    pattern=".*[^ ].*"
    maxlength="60"
    size="32"
    value=${profile.value.name}
  />`;
  const agreed = await confirmed(
    title,
    html`<label class="control"><span>Name</span>${input}</label>`,
    action,
  );
  return agreed ? input.value.trim() : null;
}

async function rename(): Promise<void> {
  const basedOn = profileState.value;
  const name = await askName("Rename the active profile", "Rename");
  if (name !== null) await writeProfile({ ...basedOn.profile, name }, basedOn);
}

async function saveCopy(): Promise<void> {
  const name = await askName("Save a copy in this browser", "Save");
  if (name !== null) saveProfile({ ...profile.value, name });
}

async function switchTo(chosen: Profile): Promise<void> {
  const basedOn = profileState.value;
  const isKept = otherProfiles.value.some((other) => sameContents(other, basedOn.profile));
  const content = [
    profileChanges(basedOn.profile, chosen),
    isKept
      ? null
      : html`<p class="small">A copy of “${basedOn.profile.name}” will be kept among the saved profiles.</p>`,
  ];
  if (!(await confirmed(`Play by “${chosen.name}”?`, content, "Switch"))) return;
  await writeProfile(chosen, basedOn);
  if (!isKept) saveProfile(basedOn.profile);
  notify(`The engine now plays by “${chosen.name}”.`);
}

async function remove(chosen: Profile): Promise<void> {
  const warning = html`<p>This cannot be undone. Export it first if you may want it again.</p>`;
  if (!(await confirmed(`Delete “${chosen.name}”?`, warning, "Delete"))) return;
  savedProfiles.value = savedProfiles.value.filter(({ name }) => name !== chosen.name);
}

function originOf({ fittedFrom }: Profile): string {
  const sheets = fittedFrom.map(({ file, rows }) => `${file} (${countOf(rows, "row")})`);
  return sheets.length === 0 ? "Fitted to nothing yet" : `Fitted to ${listOf(sheets, 3)}`;
}

function activeProfile(): Content {
  const { name, model } = profile.value;
  return html`<div class="active-card">
    <h3>${name} <small>active</small></h3>
    <p class="small">${originOf(profile.value)}. Flight in ${model}. Kept in ${profileState.value.file}.</p>
  </div>`;
}

function library(): Content {
  const rows = otherProfiles.value.map((other) => {
    const act = (label: string, action: (chosen: Profile) => unknown): Content =>
      button(label, () => action(other), { look: "quiet", name: `${label} ${other.name}` });
    return [
      other.name,
      html`<small>${other === PRIORS ? "A fresh start for a new mat" : originOf(other)}</small>`,
      html`<span class="actions"
        >${[
          act("Use", switchTo),
          act("Compare", ({ name }) => (comparedName.value = name)),
          act("Export", exportProfile),
          other === PRIORS ? null : act("Delete", remove),
        ]}</span
      >`,
    ];
  });
  return dataTable("Saved profiles", ["Saved profile", "From", "Actions"], rows);
}

function comparison(): Content {
  const other = otherProfiles.value.find(({ name }) => name === comparedName.value);
  if (other === undefined) return null;
  return [
    html`<h3>“${profile.value.name}” against “${other.name}”</h3>`,
    profileChanges(profile.value, other, [`${profile.value.name} (active)`, other.name]),
    buttons(button("Close the comparison", () => (comparedName.value = null), { look: "quiet" })),
  ];
}

export function profileManager(): Content {
  return [
    live(activeProfile),
    buttons(
      button("Save a copy…", saveCopy),
      button("Rename…", rename),
      button("Export", () => exportProfile(profile.value)),
      fileButton({ label: "Import…", accept: ".json", multiple: true, onFiles: importProfiles }),
      undoProfileButton(),
    ),
    live(library),
    live(comparison),
  ];
}
