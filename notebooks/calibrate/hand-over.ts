import { updateProfile } from "../../calibration/profile/update.ts";
import { writeProfile } from "../../workbench/shell/active-profile.ts";
import { callout } from "../../workbench/shell/cells.ts";
import { confirmed, notify } from "../../workbench/shell/notify.ts";
import { html } from "../../reports/html.ts";
import { button, buttons } from "../../workbench/shell/inputs.ts";
import { fitJob, fitResult, type Fit } from "../../workbench/shell/live-fit.ts";
import { profileChanges } from "../../workbench/shell/profile-changes.ts";
import { reportButton } from "../../workbench/shell/report-button.ts";
import { undoProfileButton } from "../../workbench/shell/undo-button.ts";

async function writeToEngine({ result, basedOn }: Fit): Promise<void> {
  const { profile: next, downgrades } = updateProfile(basedOn.profile, result);
  const consent = callout(
    "warning",
    [
      html`<ul>
        ${downgrades.map((sentence) => html`<li>${sentence}</li>`)}
      </ul>`,
      html`<label class="check"><input type="checkbox" required />Overwrite the calibrated values</label>`,
    ],
    "This replaces measured values with weaker ones",
  );
  const content = [
    profileChanges(basedOn.profile, next),
    downgrades.length > 0 ? consent : null,
    basedOn.file && html`<p class="small">They will be saved to ${basedOn.file}. You can undo it.</p>`,
  ];
  if (!(await confirmed("Write these constants to the engine?", content, "Write"))) return;
  await writeProfile(next, basedOn);
  notify("Written. Every notebook, and the board, now plays by the new constants.");
}

export function handOver(): Element {
  const write = button("Write to engine", () => fitJob.result.value && writeToEngine(fitJob.result.value), {
    look: "primary",
    disabled: () => fitResult.value === null || fitJob.progress.value !== null,
  });
  return buttons(write, undoProfileButton(), reportButton());
}
