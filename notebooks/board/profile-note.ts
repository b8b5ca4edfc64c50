import { profile } from "../../workbench/shell/study.ts";
import { live } from "../../workbench/shell/cells.ts";
import { html } from "../../reports/html.ts";

/** The constants that decide how far a shot goes, how it turns and how it stops. */
const FELT = [
  "squopOffset",
  "potOffset",
  "feltStiffness",
  "energyReturn",
  "matRestitution",
  "matFriction",
] as const;

/** Names the profile in play, and says how much of it is invented. */
export function profileNote(more: () => string | null = () => null): Element {
  return live(() => {
    const { name, constants } = profile.value;
    const invented = FELT.filter((constant) => constants[constant].provenance === "reconstructed").length;
    const caveat = html`<span
      >${invented === FELT.length ? "All" : `${invented} of the`} ${FELT.length} constants of felt and
      squidger are reconstructed: <a href="calibrate.html">calibrate yours</a>.</span
    >`;
    return html`<p class="small profile-note">
      Profile: <a href="constants.html">${name}</a>. ${invented > 0 ? caveat : null} ${more()}
    </p>`;
  });
}
