/** Which constants a shot is played by, where they came from, and how a write has changed them. */
import { computed, type ReadonlySignal } from "@preact/signals-core";
import { formatConstant, titleOf } from "../../calibration/display.ts";
import { findSquidger, profileFor } from "../../calibration/profile/offsets.ts";
import type { Profile, Sourced } from "../../calibration/profile/profile.ts";
import {
  CONSTANT_NAMES,
  HAND_NAMES,
  isInUse,
  isOfHand,
  type ConstantName,
  type Constants,
} from "../../engine/constants.ts";
import type { Hand } from "../../engine/hand.ts";
import type { WinkSize } from "../../engine/wink.ts";
import { listOf } from "../../engine/words.ts";
import { dataTable, html, type Content } from "../../reports/html.ts";
import { disclosure, live, provenanceBadge } from "../../workbench/shell/cells.ts";
import { button } from "../../workbench/shell/inputs.ts";
import { profile } from "../../workbench/shell/study.ts";
import type { Session } from "./session/session.ts";
import { isSimple, unlessSimple } from "./simple.ts";

/** A profile that lacks the squidger, as another study's may, plays by its own offsets. */
export function profileWith(
  of: Profile,
  squidger: string | null | undefined,
  wink: WinkSize | undefined,
): Profile {
  return profileFor(of, { squidger: squidger && findSquidger(of, squidger), wink });
}

/** The constants that decide how far a shot goes, how it turns and how it stops. */
const OF_MAT: readonly ConstantName[] = [
  "squopOffset",
  "potOffset",
  "feltStiffness",
  "energyReturn",
  "matRestitution",
  "matFriction",
];

/** Names the profile in play and says how much of it is invented. Every constant and its label is a click away. */
export function calibrationNote(session: Session, more: () => string | null = () => null): Element {
  const { aim, settings } = session;
  const size = computed(() => aim.wink.value?.size);
  const inPlay = computed(() => profileWith(profile.value, settings.value.squidger, size.value));
  const inventedOf = (names: readonly ConstantName[]): number =>
    names.filter((name) => inPlay.value.constants[name].provenance === "reconstructed").length;
  const howFarMeasured = (what: string, names: readonly ConstantName[]): string =>
    inventedOf(names) === names.length
      ? `Your ${what} is not measured yet, so a made-up one stands in.`
      : `The ${what} is yours, ${inventedOf(names) > 0 ? "as far as it is" : "as"} measured.`;
  const hand = (): string => {
    if (!settings.value.scatter) return "Hand scatter is off.";
    if (session.linkedHand?.value) return "The hand is the link’s.";
    return howFarMeasured("hand", HAND_NAMES);
  };

  const full = live(() => {
    const invented = inventedOf(OF_MAT);
    const caveat = html`<span
      >${invented === OF_MAT.length ? "All" : `${invented} of the`} ${OF_MAT.length} constants of felt and
      squidger are reconstructed: <a href="calibrate.html">calibrate yours</a>.</span
    >`;
    return html`<p class="small">
      Profile: <a href="constants.html">${profile.value.name}</a>. ${invented > 0 ? caveat : null} ${hand()}
      ${more()}
    </p>`;
  });
  const table = disclosure(
    "The constants in play",
    live(() => constantsTable(session, inPlay)),
  );
  const simple = html`<p class="small">
    ${live(() => `${howFarMeasured("mat", OF_MAT)} ${hand()}`)} <a href="start.html">Back to Start</a>
    ${button("Show all the controls", () => (isSimple.value = false), { look: "quiet" })}
  </p>`;
  return html`<div class="in-play">${unlessSimple([full, table], simple)}</div>`;
}

const HAND_PARTS = {
  forceScatter: "force",
  angleScatter: "angle",
  aimScatter: "aim",
} as const satisfies Record<string, keyof Hand>;

function constantsTable(
  { position, linkedHand, settings }: Session,
  inPlay: ReadonlySignal<Profile>,
): Content {
  const { constants } = position.value;
  const cellsOf = (name: ConstantName): [string, Content] => {
    const { value, sd, provenance }: Sourced = inPlay.value.constants[name];
    if (isOfHand(name) && linkedHand?.value)
      return [formatConstant(name, linkedHand.value[HAND_PARTS[name]], null), "from the link"];
    if (constants[name] !== profile.value.constants[name].value)
      return [formatConstant(name, constants[name], null), "as the game began"];
    return [formatConstant(name, value, sd), provenanceBadge(provenance)];
  };
  const rows = CONSTANT_NAMES.filter(
    (name) => isInUse(name, constants) && (settings.value.scatter || !isOfHand(name)),
  ).map((name) => [titleOf(name), ...cellsOf(name)]);
  return [
    html`<p class="small">
      Flight is in ${constants.model}, and the felt’s law is ${constants.felt ?? "linear"}.
    </p>`,
    dataTable("Constants in play", ["Constant", "Value", "Label"], rows, { look: "constants" }),
  ];
}

const CHANGES_NAMED = 6;

/** Such as "felt stiffness from 65 kPa/mm to 32.5 kPa/mm", the mat's and the largest first. Null if there is none. */
export function describeChanges(before: Constants, after: Constants): string | null {
  const share = (name: ConstantName): number =>
    Math.abs(after[name] - before[name]) / (after[name] + before[name]);
  const values = CONSTANT_NAMES.filter((name) => before[name] !== after[name] && isInUse(name, after))
    .sort((a, b) => Number(OF_MAT.includes(b)) - Number(OF_MAT.includes(a)) || share(b) - share(a))
    .map((name) => {
      const [from, to] = [before, after].map((each) => formatConstant(name, each[name], null));
      return `${titleOf(name).toLowerCase()} from ${from} to ${to}`;
    });
  const laws = [
    ["flight", before.model, after.model],
    ["the felt’s law", before.felt ?? "linear", after.felt ?? "linear"],
  ].flatMap(([law, from, to]) => (from === to ? [] : `${law} from ${from} to ${to}`));
  return laws.length + values.length > 0 ? listOf([...laws, ...values], CHANGES_NAMED) : null;
}

export function changeNotice(changes: string, offer: Content = null): Element {
  if (isSimple.value)
    return html`<p class="change"><strong>Your mat or your hand has been measured again.</strong></p>`;
  return html`<p class="change"><strong>The constants changed:</strong> ${changes}. ${offer}</p>`;
}
