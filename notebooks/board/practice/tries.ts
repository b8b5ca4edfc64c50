import { namesInWords } from "../../../engine/rules/shot-names.ts";
import { countOf } from "../../../engine/words.ts";
import { html, type Content } from "../../../reports/html.ts";
import { button } from "../../../workbench/shell/inputs.ts";
import { changeNotice } from "../in-play.ts";
import { meaningsOf } from "../shot-text.ts";
import { isSimple } from "../simple.ts";
import { ghostChoice } from "./beside.ts";
import { captioned, changesSinceTry, clearTries, tally, tries } from "./play.ts";

type Listed = (typeof tries.value)[number];

/** Tries that an earlier version stored have no names. */
function headingOf({ number, names }: Listed): string {
  return names ? `Try ${number}: ${namesInWords(names)}.` : `Try ${number}.`;
}

/** The last try, for as long as the shot that it was a try at is still set up. */
export function caption(): string | null {
  const [latest] = tries.value;
  if (latest === undefined || !captioned.value) return null;
  return latest.told === "potted" ? headingOf(latest) : `${headingOf(latest)} It ${latest.told}.`;
}

export function triesList(): Content {
  const all = tries.value;
  if (all.length === 0)
    return html`<p class="small">Each try is named here. Distances are from the wink’s start.</p>`;
  const pending = changesSinceTry.value;
  // Only the constants before the latest change are kept.
  const offered = pending === null ? all.find(({ changes }) => changes) : null;
  return [
    tallyLine(),
    pending && changeNotice(pending, ghostOffer()),
    html`<ol>
      ${all.map((each) => item(each, each === offered))}
    </ol>`,
    button("Clear the tries", clearTries, { look: "quiet" }),
  ];
}

function ghostOffer(): Element {
  const isShown = ghostChoice.value === "earlier";
  const offer = button(
    "Show the earlier ones as the ghost",
    () => (ghostChoice.value = isShown ? "nothing" : "earlier"),
  );
  offer.ariaPressed = String(isShown);
  return offer;
}

function tallyLine(): Content {
  const { count, potted, onTop } = tally.value;
  if (count < 2) return null;
  const made = [
    ...(potted > 0 || onTop === 0 ? [`${potted} potted`] : []),
    ...(onTop > 0 ? [`${onTop} on top`] : []),
  ];
  return html`<p class="tally">This stroke: ${made.join(" and ")} in ${countOf(count, "try", "tries")}.</p>`;
}

/** The latest comes first, so a change that came before a try stands under it. */
function item(listed: Listed, offersGhost: boolean): Element {
  const { force, squidger, told, beside, changes, names = [] } = listed;
  const means = [
    ...(isSimple.value ? [] : [`${force.toFixed(2)} N`]),
    ...(squidger ? [`“${squidger}”`] : []),
  ];
  const subject = means.length > 0 ? `With ${means.join(" and ")}, it` : "It";
  return html`<li>
    <div>
      <p><strong>${headingOf(listed)}</strong> <span class="small">${meaningsOf(names)}</span></p>
      ${means.length > 0 || told !== "potted" ? html`<p>${subject} ${told === "potted" ? "was potted" : told}.</p>` : null}
      ${beside && !isSimple.value ? html`<p class="ghost">${beside}</p>` : null}
      ${changes && changeNotice(changes, offersGhost ? ghostOffer() : null)}
    </div>
  </li>`;
}
