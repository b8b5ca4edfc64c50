import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { fixturePath } from "../workbench/dev/known-answers.ts";
import { redrawn, settled } from "../workbench/dev/notebook-driver.ts";
import { startDevSite, startStaticSite } from "../workbench/dev/sites.ts";
import { NOTEBOOKS } from "../workbench/shell/notebooks.ts";

/** The front page has only links. */
const PAGES = NOTEBOOKS.map(({ page }) => page);
const CONTROLS = "main :is(input, select, button, summary)";

/** Settings that only a later action reads. Their own value must change; any other control must change the page. */
const READ_LATER = /^(?:Across|Up|Resampled sheets|Seed|New wink|I measured the values that I changed)$/;

/** Marks the next control that is shown and has not been tried, and says how a keyboard works it. */
function nextControl(selector) {
  const CHOSEN =
    "[type=radio]:checked, :is(.sheet-tab, .distances *, .wink-picker *, [aria-label=Tracks] *):is([aria-pressed=true], [aria-current=true])";
  const tried = (window.tried ??= new Set());
  for (const control of document.querySelectorAll(selector)) {
    const name = control.ariaLabel ?? control.labels?.[0]?.textContent ?? control.textContent;
    // A sheet's cells are one control many times over.
    const key = control.closest(".sheet-grid")
      ? `cell ${control.type}`
      : [control.closest("section")?.id, control.type, name].join();
    // Removing a track would hide the controls that are still to be tried.
    if (name.startsWith("Remove ") && control.closest("[aria-label=Tracks]")) continue;
    // These leave the page, or start a long job. Start's own journeys use them.
    if (control.closest(".mat-form, #play, .film .drop-zone .quiet")) continue;
    // A choice that is already made waits until another has undone it.
    if (control.matches(CHOSEN)) continue;
    if (tried.has(key) || control.disabled || !control.checkVisibility({ visibilityProperty: true }))
      continue;
    tried.add(key);
    const top = scrollY;
    control.focus();
    window.control = control;
    return {
      hasScrolled: scrollY !== top,
      name: name.trim(),
      type: control.type ?? "summary",
      isInRowForm: control.matches(".row-form :is(input, select)"),
      hasNoChoice: control.options?.length === 1,
      focused: document.activeElement === control,
    };
  }
  return null;
}

/** A hash of all that the page shows or stores. The value in the focused control counts only if asked for. */
function pageState(withOwnValue) {
  if (window.writes === undefined) {
    window.writes = 0;
    const put = Reflect.get(IDBObjectStore.prototype, "put");
    IDBObjectStore.prototype.put = function (...record) {
      window.writes++;
      return put.apply(this, record);
    };
  }
  const own = withOwnValue ? null : (window.control?.closest("form.control") ?? window.control);
  const others = [...document.querySelectorAll("input, select, textarea")].filter(
    (input) => !own?.contains(input),
  );
  const state = JSON.stringify([
    // Drawing the same thing again gives it new ids.
    document.body.outerHTML.replace(/ (?:id|for|name|aria-describedby|clip-path)="[^"]*"/g, ""),
    others.map((input) => [input.value, input.checked]),
    [...document.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()),
    Object.entries(localStorage),
    window.writes,
    location.hash,
    // "Add a row" only moves the focus, to the empty row.
    window.control?.type === "button" && document.activeElement === window.control,
  ]);
  let hash = 0;
  for (let at = 0; at < state.length; at++) hash = (Math.imul(hash, 31) + state.charCodeAt(at)) | 0;
  return hash;
}

/** Whether `isTrue` comes to hold within a time. */
async function within(milliseconds, isTrue) {
  const deadline = Date.now() + milliseconds;
  do {
    if (await isTrue()) return true;
    await sleep(50);
  } while (Date.now() < deadline);
  return isTrue();
}

/** So that what an earlier control set going does not pass for this one's doing. */
async function untilQuiet(page) {
  let last;
  // Not for ever: a game's clock never rests, and a long job has a Cancel button to try.
  await within(4000, async () => {
    await redrawn(page);
    const isBusy = await page.locator(".progress:not(.idle)").count();
    return last === (last = await page.evaluate(pageState, true)) && !isBusy;
  });
}

async function focusNext(page) {
  await untilQuiet(page);
  const control = await page.evaluate(nextControl, CONTROLS);
  // What has just come into sight may start work of its own.
  if (control?.hasScrolled) await untilQuiet(page);
  return control;
}

/** Works the focused control, and says whether that changed anything. */
async function operate(page, { name, type, isInRowForm }, outsideEvents) {
  const state = async () =>
    `${await page.evaluate(pageState, isInRowForm || READ_LATER.test(name))} ${outsideEvents()}`;
  const before = await state();
  let changed = false;
  for (const keys of KEYS[type] ?? [["Enter"]]) {
    for (const key of keys) await page.keyboard.press(key);
    changed ||= await within(4000, async () => (await state()) !== before);
  }
  if (await page.locator("dialog[open]").count()) await page.keyboard.press("Escape");
  return changed;
}

/** "Begin" opens a new study, and so reloads the page. The sweep is of what follows. */
async function begin(page) {
  await page.getByLabel("Name your mat").fill("Club mat");
  await Promise.all([page.waitForNavigation(), page.getByRole("button", { name: "Begin" }).press("Enter")]);
  await page.getByText("Pot from").waitFor();
}

const PREPARE = {
  start: begin,
  // Fewer shots let the page come to rest between controls. The choice itself is still tried, in its turn.
  envelopes: (page) => page.getByLabel("Quick").check(),
};

/** Ways to bring out the controls that a page hides at first. */
const REVEAL = {
  measure: [(page) => page.setInputFiles("input[type=file]", fixturePath("rim-track-240fps.csv"))],
  board: [(page) => page.goto(`${page.url().split("#")[0]}#practice`)],
};

/** A change is looked for after each group of keys, since the next may put the value back. */
const KEYS = {
  range: [["End"], ["Home"], ["PageUp", "PageUp", "PageUp"]],
  number: [
    ["ArrowUp", "Enter"],
    ["ArrowDown", "Enter"],
  ],
  date: [["0", "1", "0", "2", "2", "0", "2", "6", "Enter"]],
  text: [["1", "Tab"]],
  "select-one": [["ArrowDown"], ["ArrowUp"], ["ArrowDown"]],
  radio: [["Space"]],
  checkbox: [["Space"]],
};

describe.skipIf(!hasChromium()).each([
  [
    "under npm start, wide and light",
    startDevSite,
    { viewport: { width: 1280, height: 900 }, colorScheme: "light" },
  ],
  [
    "in the static build, at phone width and dark",
    startStaticSite,
    { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
  ],
])("%s", (_, startSite, look) => {
  let site, browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());
  // A server keeps its study, and one page's sweep leaves it in no state for the next.
  beforeEach(async () => void (site = await startSite()));
  afterEach(() => site.close());

  test.each(PAGES)(
    "every control on the %s page is named, and changes something by keyboard",
    async (name) => {
      const { page, problems, close } = await openPage(browser, `${site.url}${name}.html`, look);
      let events = 0;
      for (const event of ["filechooser", "download", "popup"]) page.on(event, () => events++);
      page.on("request", (request) => request.method() !== "GET" && events++);
      const inert = [];
      await PREPARE[name]?.(page);
      await settled(page);
      const url = page.url();
      let moved = 0;
      let control;
      for (const reveal of [() => {}, ...(REVEAL[name] ?? [])]) {
        await reveal(page);
        await expect.poll(async () => (control = await focusNext(page)), { timeout: 30_000 }).not.toBeNull();
        for (; control; control = await focusNext(page), moved++) {
          expect(control).toMatchObject({ name: expect.stringMatching(/\S/), focused: true });
          let changed = await operate(page, control, () => events);
          if (!changed && control.type === "button") {
            // "Back" or "Frame the shot" has nothing to do until the button beside it has done something.
            for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
            await untilQuiet(page);
            await page.evaluate(() => window.control.focus());
            changed = await operate(page, control, () => events);
          }
          if (!changed && !control.hasNoChoice) inert.push(`${control.name} (${control.type})`);
        }
      }
      await settled(page);
      expect(moved).toBeGreaterThan(3);
      expect(page.url().split("#")[0]).toBe(url);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
        look.viewport.width,
      );
      await page.addStyleTag({ content: ".code-view { display: none }" });
      expect(await page.locator("main").innerText()).not.toMatch(/\b(NaN|undefined|Infinity)\b|\[object /);
      expect(await page.locator(".plot .callout").allInnerTexts()).toEqual([]);
      expect({ problems, inert }, inert.join("; ")).toEqual({ problems: [], inert: [] });
      await close();
    },
    600_000,
  );
});
