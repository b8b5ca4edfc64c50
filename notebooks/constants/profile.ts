import { signal } from "@preact/signals-core";
import { parseProfile, serialiseProfile } from "../../calibration/profile/parse.ts";
import { slugOf } from "../../calibration/study/study.ts";
import { checkFileSize } from "../../calibration/text/limits.ts";
import { countOf, listOf } from "../../engine/words.ts";
import { html, type Content } from "../../reports/html.ts";
import { live } from "../../workbench/shell/cells.ts";
import { download, fileButton } from "../../workbench/shell/files.ts";
import { profileChanges, undoWriteButtons, writeProfile } from "../../workbench/shell/history-cells.ts";
import { button, buttons, controls, select } from "../../workbench/shell/inputs.ts";
import { otherProfiles, profile, profileFile, study } from "../../workbench/shell/study.ts";

const comparedName = signal<string | null>(null);

function exportProfile(): void {
  download(`${slugOf(study.value.name)}.json`, serialiseProfile(profile.value), "application/json");
}

async function importProfile([file]: File[]): Promise<void> {
  checkFileSize(file!.size, file!.name);
  const imported = parseProfile(new Uint8Array(await file!.arrayBuffer()), file!.name);
  const warnings = html`<p class="small">
    If it is another mat’s, open it on the <a href="studies.html">Studies</a> page instead.
  </p>`;
  await writeProfile(profile.value, imported, {
    what: `the profile in ${file!.name}`,
    says: `importing ${file!.name}`,
    warnings,
  });
}

function summary(): Content {
  const { fittedFrom, model, felt } = profile.value;
  const sheets = fittedFrom.map(({ file, rows }) => `${file} (${countOf(rows, "row")})`);
  return html`<div class="active-card">
    <h3>${study.value.name}</h3>
    <p class="small">
      ${sheets.length === 0 ? "Fitted to nothing yet" : `Fitted to ${listOf(sheets, 3)}`}. Flight in ${model},
      on ${felt === "power" ? "power-law" : "linear"} felt. Kept in ${profileFile.value}.
    </p>
  </div>`;
}

function comparison(): Content {
  const other = otherProfiles.value.find(({ name }) => name === comparedName.value);
  return other ? profileChanges(profile.value, other, [study.value.name, other.name]) : null;
}

export function profileCell(): Content {
  const others = (): (readonly [string | null, string])[] => [
    [null, "Nothing"],
    ...otherProfiles.value.map(({ name }) => [name, name] as const),
  ];
  return [
    live(summary),
    buttons(
      button("Export", exportProfile),
      fileButton({ label: "Import…", accept: ".json", onFiles: importProfile }),
      undoWriteButtons(),
    ),
    controls(select(comparedName, "Compare with", others)),
    live(comparison),
  ];
}
