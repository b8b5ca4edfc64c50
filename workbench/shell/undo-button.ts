import { profileState, undoProfile } from "./active-profile.ts";
import { button } from "./inputs.ts";
import { notify } from "./notify.ts";

export function undoProfileButton(): Element {
  async function undo(): Promise<void> {
    await undoProfile();
    notify("Undone. The engine plays by the earlier constants again.");
  }
  return button("Undo last write", undo, { disabled: () => !profileState.value.canUndo });
}
