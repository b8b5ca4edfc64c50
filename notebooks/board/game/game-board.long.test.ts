import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { PRIOR_CONSTANTS } from "../../../engine/constants.ts";
import { newGame } from "../../../engine/game/game.ts";
import { loadGame, saveGame } from "../../../engine/game/saved-game.ts";
import { hasChromium, launchBrowser, openPage } from "../../../workbench/dev/browser.ts";
import { passes, potted, shoot as scripted } from "../../../workbench/dev/game-script.ts";
import { buttonNamed, downloadedText } from "../../../workbench/dev/notebook-driver.ts";
import { startStaticSite } from "../../../workbench/dev/sites.ts";

const PEOPLE = ["person", "person", "person", "person"];
const SQUIDGE_OFF = { "blue 1": [-60, 0], "green 1": [200, 0], "red 1": [300, 0], "yellow 1": [400, 0] };
const eachInTurn = (game) =>
  Object.entries(SQUIDGE_OFF).reduce((played, [wink, spot]) => scripted(played, { [wink]: spot }), game);
const patiently = { timeout: 60_000 };

describe.skipIf(!hasChromium())("a game on the board", () => {
  let site, browser, tab, page;
  beforeAll(async () => ([site, browser] = await Promise.all([startStaticSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));
  afterEach(async () => {
    await tab.close();
    expect(tab.problems.filter((problem) => !problem.includes("browser-worker"))).toEqual([]);
  });

  async function open(game?, options = {}) {
    ({ page } = tab = await openPage(browser, `${site.url}board.html`, {
      reducedMotion: "reduce",
      ...options,
    }));
    if (game === undefined) return;
    await load("start.json", saveGame(game));
    await expect.poll(async () => saveGame(await saved()), patiently).toBe(saveGame(game));
  }
  const load = (name, text) =>
    page.setInputFiles("input[type=file]", { name, mimeType: "application/json", buffer: Buffer.from(text) });
  const amongPeople = (options = {}) => newGame({ players: PEOPLE, ...options }, PRIOR_CONSTANTS);
  const turn = (of = page) => of.getByRole("status", { name: "Turn" });
  const log = (of = page) => of.getByRole("region", { name: "Log" });
  const saved = async () => loadGame(await downloadedText(page, buttonNamed(page, "Save")));
  const offered = () => page.getByRole("group", { name: "Wink to play" }).getByRole("button").allInnerTexts();
  const shoot = () => buttonNamed(page, "Shoot").click();
  const toPlay = (colour, of = page) => turn(of).getByText(`${colour} to play`).waitFor();

  async function setUp(choices) {
    await buttonNamed(page, "New game").click();
    expect(await page.getByLabel("Seed").isVisible()).toBe(false);
    await page.getByText("Repeat a game").click();
    for (const [label, value] of Object.entries(choices)) {
      const control = page.getByRole("dialog").getByLabel(label, { exact: true });
      await (typeof value === "number"
        ? control.fill(String(value))
        : control.selectOption({ label: value }));
    }
    await buttonNamed(page, "Start").click();
  }

  /** Plays each of the person's turns with `move` until the game is over. Escape skips the watching. */
  async function playOut(move) {
    const final = page.getByRole("table", { name: "Final score" });
    await page.evaluate(() =>
      setInterval(
        () => document.querySelector("canvas").dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" })),
        50,
      ),
    );
    for (let count = 0; ; count++) {
      await page.locator(".shoot[aria-disabled=false]").or(final).first().waitFor();
      if (await final.isVisible()) return final;
      await move(count);
    }
  }

  test("a short tournament game against the computer is played to a final score of seven points", async () => {
    await open();
    await setUp({ Minutes: 0.1, Seed: 3, Green: "Novice computer", Yellow: "Novice computer" });
    const final = await playOut(shoot);

    const game = await saved();
    expect(game.state.ending).not.toBeNull();
    expect(game.moves.filter(({ kind, seat }) => kind === "shot" && seat % 2 === 1).length).toBeGreaterThan(
      5,
    );
    expect(await turn().innerText()).toContain("Game over");
    const rows = await final
      .locator("tbody tr")
      .evaluateAll((all) =>
        all.map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent.trim())),
      );
    const fractions = { "½": 1 / 2, "⅓": 1 / 3, "⅔": 2 / 3, "¼": 1 / 4, "¾": 3 / 4 };
    const points = rows.map((row) => (parseInt(row[4]) || 0) + (fractions[row[4].at(-1)] ?? 0));
    expect(points.reduce((sum, each) => sum + each)).toBeCloseTo(7, 9);
    for (const [potted, free, , tiddlies] of rows) expect(Number(tiddlies)).toBe(3 * potted + Number(free));
    expect(await log().innerText()).toMatch(/ETwA rule (19\.2|20\.2)[^]*bring-in/);
  });

  test("a progressive parlour game on a numbered figure goes through every table", async () => {
    await open();
    await setUp({
      Rules: "Parlour game of 1890",
      Variation: "4: a numbered figure",
      "Shots each": 1,
      Tables: "2, progressive",
      Sittings: "1",
    });
    await playOut(shoot);
    expect((await saved()).moves).toHaveLength(4);
    expect(await page.getByRole("table", { name: "Standings" }).locator("tbody tr").count()).toBe(4);
  });

  test("a covered wink is not offered, and the squop is named with its rule", async () => {
    await open(scripted(eachInTurn(eachInTurn(amongPeople())), { "blue 1": [205, 0, 1] }));
    await toPlay("Green");
    expect(await offered()).toEqual(["G2", "G3", "G4", "G5", "G6"]);
    expect(await log().locator("li").first().innerText()).toMatch(/Blue 1: squop[^]*ETwA rule 8\.2/);
  });

  test("after a failure to free, a colour is nominated before any wink is offered", async () => {
    const start = eachInTurn(amongPeople());
    const piles = { "blue 1": [205, 0, 1], "green 1": [200, 0], "red 1": [305, 0, 1], "yellow 1": [300, 0] };
    await open(scripted(start, { ...piles, ...potted("green", 5), ...potted("yellow", 5) }));
    const nomination = buttonNamed(page, "Nominate blue");
    while (!(await nomination.isVisible())) await buttonNamed(page, "Pass").click();
    expect(await offered()).toEqual([]);
    await nomination.click();
    expect((await offered()).join()).toMatch(/^(B\d,?)+$/);
    expect(await page.evaluate(() => document.activeElement.role)).toBe("application");
  });

  test("a game survives a reload, another tab follows it, and undo offers the same stroke again", async () => {
    await open(amongPeople());
    const other = await page.context().newPage();
    await other.goto(page.url());
    await page.getByRole("spinbutton", { name: "Force (N)" }).fill("9.87");
    await shoot();
    await toPlay("Green", other);
    await page.reload();
    await toPlay("Green");
    await buttonNamed(page, "Undo").click();
    await toPlay("Blue", other);
    expect(await page.getByRole("spinbutton", { name: "Force (N)" }).inputValue()).toBe("9.87");
  });

  test("a corrupt or newer saved game is refused, and the game in progress is kept", async () => {
    await open(scripted(amongPeople(), { "blue 1": [-60, 0] }));
    const text = saveGame(await saved());
    const refused = {
      "cut short": text.slice(0, -20),
      "A newer winkbench": text.replace(/"version":\d+/, '"version":99'),
      "damaged at move 1": text.replace('"wink":0', '"wink":7'),
      "not a winkbench game": "{}",
    };
    for (const [reason, bad] of Object.entries(refused)) {
      await load("<b>bad.json", bad);
      expect(await page.getByRole("alert").filter({ hasText: reason }).innerText()).toMatch(
        /<b>bad\.json cannot be loaded.*game in progress is kept/,
      );
    }
    await page.reload();
    expect(saveGame(await saved())).toBe(text);
  });

  test("a newer game in the browser's store is reported, and play does not write over it", async () => {
    const value = saveGame(amongPeople()).replace(/"version":\d+/, '"version":99');
    const localStorage = [{ name: "winkbench:game", value: JSON.stringify({ version: 1, value }) }];
    await open(undefined, {
      storageState: { cookies: [], origins: [{ origin: new URL(site.url).origin, localStorage }] },
    });
    const refusal = page.getByRole("alert").filter({ hasText: "newer winkbench" });
    await refusal.waitFor();
    await shoot();
    await log().getByText("Blue 1").first().waitFor();
    await page.reload();
    await refusal.waitFor();
    expect((await saved()).moves).toEqual([]);
  });

  test("with a full store, play goes on and the game can still be saved to a file", async () => {
    await open(amongPeople());
    await page.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    });
    await shoot();
    expect(await page.getByRole("alert").innerText()).toContain("store is full");
    await toPlay("Green");
    expect((await saved()).moves).toHaveLength(1);
  });

  test("when the computer's worker dies the game pauses, and trying again goes on", async () => {
    await open(newGame({ players: ["person", "novice", "person", "novice"] }, PRIOR_CONSTANTS));
    await page.context().route(/browser-worker/, (route) => route.abort());
    await shoot();
    expect(await page.getByRole("alert").innerText()).toContain("worker stopped");
    await page.context().unrouteAll();
    await buttonNamed(page, "Try again").click();
    await toPlay("Red");
  });

  test("a real-time clock runs down, and stands still while the game is paused", async () => {
    await open(eachInTurn(amongPeople({ secondsPerShot: null })));
    const clock = page.getByRole("timer");
    await expect.poll(() => clock.innerText(), patiently).toMatch(/^19:/);
    await buttonNamed(page, "Pause the game").click();
    const paused = await clock.innerText();
    await page.waitForTimeout(1200);
    expect(await clock.innerText()).toBe(paused);
    await buttonNamed(page, "Pass").click();
    expect((await saved()).moves.at(-1).seconds).toBeGreaterThanOrEqual(1);
  });

  test("on a phone, New game's warning is in sight wherever its Start button is", async () => {
    await open(eachInTurn(amongPeople()), { viewport: { width: 390, height: 720 }, hasTouch: true });
    await buttonNamed(page, "New game").tap();
    const dialog = page.getByRole("dialog");
    for (const top of [0, 9999]) {
      await dialog.evaluate((element, to) => element.scrollTo(0, to), top);
      const [frame, warning] = [
        await dialog.boundingBox(),
        await page.getByText("This replaces").boundingBox(),
      ];
      expect(warning.y).toBeGreaterThanOrEqual(frame.y);
      expect(warning.y + warning.height).toBeLessThan((await buttonNamed(page, "Start").boundingBox()).y);
    }
  });

  test("Pass passes once for a double click, a double tap or a held key, and keeps the focus", async () => {
    const players = ["person", "person", "person", "novice"];
    await open(eachInTurn(amongPeople()), { hasTouch: true });
    const pass = buttonNamed(page, "Pass");
    const passed = () => log().getByText("passes").count();
    await pass.dblclick();
    expect(await passed()).toBe(1);
    const { x, y } = await pass.boundingBox();
    await Promise.all([0, 1].map(() => page.touchscreen.tap(x + 9, y + 9)));
    await expect.poll(passed, patiently).toBe(2);
    await pass.focus();
    for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    expect(await passed()).toBe(3);

    await load("next.json", saveGame(passes(eachInTurn(amongPeople({ players })), 2)));
    await buttonNamed(page, "Load it").click();
    await toPlay("Red");
    await pass.press("Enter");
    await toPlay("Blue");
    expect(await page.evaluate(() => document.activeElement.textContent.trim())).toBe("Pass");
  });

  test("a wink against the pot is not the one picked, and the status line says why a colour was skipped", async () => {
    const blues = {
      "blue 1": [-30.3, 0],
      "blue 2": [0, 120],
      "blue 3": [204, 0, 1],
      "blue 4": [0, -150],
      "blue 5": [0, 200],
      "blue 6": [0, 250],
    };
    const others = { ...potted("green", 5), "green 1": [200, 0] };
    await open(passes(scripted(eachInTurn(amongPeople()), { ...blues, ...others }), 2));
    await toPlay("Blue");
    expect(await page.locator(".wink-picker [aria-pressed=true]").innerText()).toBe("B2");
    expect(await turn().innerText()).toContain("Green was skipped: no free wink.");
  });

  test("on a phone, the whole mat and the Shoot button are on the first screen", async () => {
    await open(undefined, { viewport: { width: 390, height: 664 }, hasTouch: true });
    const button = await buttonNamed(page, "Shoot").boundingBox();
    expect(button.y + button.height).toBeLessThanOrEqual(664);
    expect((await page.getByRole("application").boundingBox()).height).toBeGreaterThan(250);
  });
});
