import type { Command } from "commander";
import { jsonOption, type CommonOptions } from "../options.ts";
import { print, printJson } from "../output.ts";

export function register(program: Command): void {
  program
    .command("undo")
    .description("put the profile back as it was before the last write; repeat to go further back")
    .addOption(jsonOption())
    .action(undo);
}

async function undo(options: CommonOptions): Promise<void> {
  const { NO_FILE, readProfile, undoProfile } = await import("../../store/profile-store.ts");
  const { formatChanges, profileFile } = await import("../profile.ts");
  const file = profileFile(options);
  const before = readProfile(file);
  const after = await undoProfile(file, before.revision);
  const removed = after.revision === NO_FILE;
  if (options.json)
    return printJson({ file: after.file, removed, canUndo: after.canUndo, profile: after.profile });
  print(formatChanges(before.profile, after.profile));
  print();
  print(removed ? `Removed ${after.file}, which that write had created.` : `Restored ${after.file}.`);
  if (after.canUndo) print("Undo again to go further back.");
}
