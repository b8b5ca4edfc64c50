import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { fixturePath } from "../workbench/dev/known-answers.ts";
import { settled } from "../workbench/dev/notebook-driver.ts";
import { startDevSite, startStaticSite } from "../workbench/dev/sites.ts";
import { NOTEBOOKS } from "../workbench/shell/notebooks.ts";

const PAGES = ["index", ...NOTEBOOKS.map(({ page }) => page)];
const CONTROLS = "main :is(input, select, button, summary)";

/** Marks the next control that is shown and has not been tried, and says how a keyboard works it. */
function nextControl(selector) {
  const tried = (window.tried ??= new Set());
  for (const control of document.querySelectorAll(selector)) {
    const name = control.ariaLabel ?? control.labels?.[0]?.textContent ?? control.textContent;
    // A sheet's cells are one control many times over.
    const key = control.closest(".sheet-grid")
      ? `cell ${control.type}`
      : [control.closest("section")?.id, control.type, name].join();
    // Removing a track would hide the controls that are still to be tried.
    if (name.startsWith("Remove ") && control.closest("[aria-label=Tracks]")) continue;
    if (tried.has(key) || control.disabled || !control.checkVisibility({ visibilityProperty: true }))
      continue;
    tried.add(key);
    control.focus();
    return {
      name: name.trim(),
      type: control.type ?? "summary",
      focused: document.activeElement === control,
    };
  }
  return null;
}

/** Ways to bring out the controls that a page hides at first. */
const REVEAL = {
  measure: [(page) => page.setInputFiles("input[type=file]", fixturePath("rim-track-240fps.csv"))],
  board: [(page) => page.goto(`${page.url().split("#")[0]}#practice`)],
};

const KEYS = {
  range: ["End", "Home", "PageUp", "PageUp", "PageUp"],
  number: ["ArrowUp", "ArrowDown", "Tab"],
  text: ["1", "Tab"],
  "select-one": ["ArrowDown"],
  radio: ["Space"],
  checkbox: ["Space"],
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
  beforeAll(async () => ([site, browser] = await Promise.all([startSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));

  test.each(PAGES)("every control on the %s page is named and works by keyboard", async (name) => {
    const { page, problems, close } = await openPage(browser, `${site.url}${name}.html`, look);
    page.on("filechooser", () => {});
    await settled(page);
    const url = page.url();
    let moved = 0;
    let control;
    for (const reveal of [() => {}, ...(REVEAL[name] ?? [])]) {
      await reveal(page);
      await expect
        .poll(async () => (control = await page.evaluate(nextControl, CONTROLS)), { timeout: 30_000 })
        .not.toBeNull();
      for (; control; control = await page.evaluate(nextControl, CONTROLS), moved++) {
        expect(control).toMatchObject({ name: expect.stringMatching(/\S/), focused: true });
        for (const key of KEYS[control.type] ?? ["Enter"]) await page.keyboard.press(key);
        if (await page.locator("dialog[open]").count()) await page.keyboard.press("Escape");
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
    expect(problems).toEqual([]);
    await close();
  });
});
