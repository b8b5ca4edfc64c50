/** The first step: naming the mat and the winks, which starts a study for them. */
import { signal } from "@preact/signals-core";
import { z } from "zod";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { hasOwnSheets, newStudy } from "../../calibration/study/study.ts";
import { WINK_SIZES, type WinkSize } from "../../engine/wink.ts";
import { html } from "../../reports/html.ts";
import { button, radio, textInput } from "../../workbench/shell/inputs.ts";
import { commit, createStudy, savedSignal, study, switchTo } from "../../workbench/shell/study.ts";

/** The size of wink that is being potted. Null in a study that the guided start has not been given. */
export const winkSize = savedSignal("start-wink", "your winks’ size", z.enum(WINK_SIZES).nullable(), null);

function named(name: { value: string }, label: string, example: string): Element {
  const form = textInput(name, label);
  Object.assign(form.querySelector("input")!, { placeholder: example, maxLength: 80 });
  return form;
}

export function matForm(): Element {
  const [mat, winks, size] = [signal(""), signal(""), signal<WinkSize>("large")];
  const isBusy = signal(false);
  async function begin(): Promise<void> {
    const name = [mat.value.trim() || "My mat", winks.value.trim()].filter(Boolean).join(", ");
    const fresh = newStudy(name, { ...priorProfile(name), model: "air" });
    const pages = { "start-wink": size.value, "board-simple": true };
    isBusy.value = true;
    try {
      switchTo(await createStudy({ ...fresh, pages }));
    } catch (error) {
      isBusy.value = false;
      throw error;
    }
  }
  async function carryOn(): Promise<void> {
    const changes = [{ path: ["pages", "start-wink"], after: size.value }];
    await commit({ type: "set", says: "your winks’ size", changes, undoable: false });
    location.reload();
  }
  const canCarryOn = winkSize.peek() === null && hasOwnSheets(study.peek());
  return html`<div class="mat-form">
    ${named(mat, "Name your mat", "Kitchen table")} ${named(winks, "Name your winks", "The blue set")}
    ${radio(size, "Which size will you pot?", { large: "Large", small: "Small" })}
    ${button("Begin", begin, { look: "primary", disabled: () => isBusy.value })}
    ${
      canCarryOn
        ? button(`Or add to “${study.peek().name}”, and change its numbers`, carryOn, { look: "quiet" })
        : null
    }
  </div>`;
}
