import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import { createSandbox } from "../workbench/dev/cli.ts";
import { buttonNamed, downloadedText, offlineCopyMade, settled } from "../workbench/dev/notebook-driver.ts";
import { startStaticSite } from "../workbench/dev/sites.ts";

const SHEET = `id,tilt,elevation_deg,range_mm,rotation_deg,<i>who</i>
A1,pot,60,100,700,<b>Ann</b>
A2,pot,60,120,850,<b>Ann</b>
B1,pot,60,100,800,Bob
B2,pot,60,140,1110,Bob`;

describe.skipIf(!hasChromium())("editable cells", () => {
  let site, browser;
  beforeAll(async () => ([site, browser] = await Promise.all([startStaticSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));

  const shipped = (page, name) => page.getByRole("group", { name: `Cell: ${name}`, exact: true });
  const added = (page) => page.locator("#your-own-questions .cell");
  const shows = (cell, text) => cell.locator(".cell-output").getByText(text).waitFor();
  const saved = (page) => page.waitForSelector("html[data-saved=true]");

  async function type(cell, code) {
    if (!(await cell.locator(".cell-code[open]").count()))
      await cell.locator(".cell-code > summary").press("Enter");
    await cell.locator(".cm-content").fill(code);
  }

  async function run(cell, code) {
    await type(cell, code);
    await cell.page().keyboard.press("Shift+Enter");
  }

  async function add(page, code) {
    const cell = added(page).nth(await added(page).count());
    await buttonNamed(page, "Add a cell").click();
    await cell.locator(".cm-content").waitFor();
    await run(cell, code);
    return cell;
  }

  test("a cell is edited and one is added, and both are there after a reload offline", async () => {
    const { page, problems, close } = await openPage(browser, `${site.url}attitude.html`, {
      serviceWorkers: "allow",
    });
    const landing = shipped(page, "landing");
    await shows(landing, "First touches at");
    const fetched = await page.evaluate(() =>
      performance.getEntriesByType("resource").map(({ name }) => name),
    );
    expect(fetched.filter((name) => /\/editor-/.test(name))).toEqual([]);

    await run(
      landing,
      "const landing = landingOf(calibration, shot);\nhtml`<p>Pressed with ${shot.force} N</p>`",
    );
    await shows(landing, "Pressed with 7.5 N");
    await add(page, "html`<p>${rows.length} rows, ${d3.sum([1, 2])}, ${landing.range > 0}</p>`");
    await shows(added(page), "7 rows, 3, true");
    await Promise.all([saved(page), offlineCopyMade(page)]);

    await page.context().setOffline(true);
    await page.reload();
    await shows(added(page), "7 rows, 3, true");
    await page.getByRole("slider", { name: "Force (N)" }).first().fill("9");
    await shows(landing, "Pressed with 9 N");
    await run(
      added(page),
      "[Inputs.range([0, 1], { label: 'Mine' }), Plot.dot(rows, { x: 'range' }).plot()]",
    );
    await shows(added(page), "Mine");

    await landing.getByText("changed from the page’s own").click();
    await buttonNamed(landing, "Reset").click();
    await shows(landing, "First touches at");
    await buttonNamed(added(page), "Remove").click();
    await saved(page);
    await page.reload();
    await shows(landing, "First touches at");
    expect(await added(page).count()).toBe(0);
    expect(problems).toEqual([]);
    await close();
  });

  test("cells and plots follow the data and each other, and show their errors in place", async () => {
    const { page, problems, close } = await openPage(browser, `${site.url}felt.html`);
    const counter = await add(
      page,
      "const count = rows.length;\nconst scale = view(Inputs.range([1, 9], { step: 1, value: 2 }));",
    );
    const reader = await add(page, "fit.rows.length = 0;\nhtml`<p>Product ${count * scale}</p>`");
    await shows(reader, "Product 14");
    await counter.getByRole("slider").fill("3");
    await shows(reader, "Product 21");
    await page.setInputFiles("input[type=file]", {
      name: "mat.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(SHEET),
    });
    await shows(reader, "Product 8");
    await expect.poll(() => page.locator("[data-figure=press]").count(), { timeout: 30_000 }).toBe(0);

    await run(counter, "const count = 1;\nconst scale = count.of.nothing;");
    await shows(counter, /Line 2: .*nothing/);
    await shows(reader, /from a cell that failed/);
    await run(counter, "const count = (");
    await shows(counter, "Line 1: The code stops short");
    await shows(reader, /(count|scale) is not defined/);

    await buttonNamed(page, "Plot Y against X").click();
    const plot = added(page).nth(2);
    await plot.getByLabel("Plot", { exact: true }).selectOption({ label: "Rotation (°)" });
    await plot.getByLabel("Against", { exact: true }).selectOption({ label: "Range (mm)" });
    await plot.getByText("coloured by <i>who</i>").last().waitFor();
    await plot.getByRole("heading", { name: "Rotation (°) against Range (mm)" }).waitFor();
    await plot.locator("circle, path", { hasText: "B2" }).hover();
    expect(await page.getByRole("tooltip").innerText()).toBe("B2: mat.csv, line 5");
    expect(await plot.locator("b, i").count()).toBe(0);
    expect(await downloadedText(page, plot.getByRole("button", { name: "CSV" }))).toMatch(
      /^A2,120,.*,850,.*<b>Ann<\/b>/m,
    );

    await buttonNamed(plot, "Turn into code").click();
    await plot.locator(".cm-content").getByText("figures").waitFor();
    await type(counter, "'typed and never run'");
    await page.reload();
    await counter.getByText("You left the page before you ran it").waitFor();
    expect(await counter.locator("pre").innerText()).toBe("'typed and never run'");
    expect(problems).toEqual([]);
    await close();
  });

  test("the manual's examples run", async () => {
    const manual = readFileSync(new URL("../docs/notebooks.md", import.meta.url), "utf8");
    const examples = Array.from(manual.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
    const { page, problems, close } = await openPage(browser, `${site.url}envelopes.html`);
    for (const code of examples) await add(page, code);
    await added(page).last().locator(".cell-output svg").first().waitFor();
    await added(page).first().locator(".cell-output svg").first().waitFor();
    expect(await added(page).locator(".problem").allInnerTexts()).toEqual([]);
    expect(problems).toEqual([]);
    await close();
  });

  test("a stranger's cells wait to be read and agreed to, by way of the command line too", async () => {
    const author = await openPage(browser, `${site.url}attitude.html`);
    await run(shipped(author.page, "forces"), "window.edited = true;\nhtml`<p>Their forces</p>`");
    await shows(await add(author.page, "window.added = true;\nhtml`<p>Their cell</p>`"), "Their cell");
    await saved(author.page);
    await author.page.goto(`${site.url}studies.html`);
    const box = createSandbox();
    const study = await downloadedText(author.page, buttonNamed(author.page, "Download study"));
    await author.close();
    // A line separator ends a comment, and shows as nothing.
    box.write("theirs.json", study.replace("window.added", "// harmless\\u2028window.added"));
    expect((await box.run("fit", "--study", "theirs.json", "--save-study", "passed-on.json")).code).toBe(0);
    const file = {
      name: "passed-on.json",
      mimeType: "application/json",
      buffer: Buffer.from(box.read("passed-on.json")),
    };
    box.remove();

    const { page, problems, close } = await openPage(browser, `${site.url}studies.html`);
    const ran = () => page.evaluate(() => [window.edited, window.added]);
    async function open(file) {
      await Promise.all([page.waitForEvent("load"), page.setInputFiles("input[type=file]", file)]);
      await page.goto(`${site.url}attitude.html`);
      await shipped(page, "forces").locator("[data-figure] svg").waitFor();
      await settled(page);
      expect(await page.getByText("This code has not run").count()).toBe(2);
      expect(await ran()).toEqual([undefined, undefined]);
    }
    await open(file);
    expect(await added(page).locator("pre").innerText()).toMatch(/^\/\/ harmless\nwindow.added = true;/);
    await buttonNamed(added(page), "Run this code").click();
    await shows(added(page), "Their cell");
    await page.reload();
    await shows(added(page), "Their cell");
    expect(await ran()).toEqual([undefined, true]);

    await page.goto(`${site.url}studies.html`);
    await open({
      ...file,
      buffer: Buffer.from(await downloadedText(page, buttonNamed(page, "Download study"))),
    });
    expect(problems).toEqual([]);
    await close();
  });

  /** Resolves once the cell's endless loop has begun. */
  async function hang(page, code) {
    const begun = page.waitForEvent("console", (message) => message.text() === "looping");
    const cell = await add(page, "1");
    await type(cell, code.replace("LOOP", "console.log('looping'); for (;;);"));
    await buttonNamed(cell, "Run").evaluate((button) => void setTimeout(() => button.click()));
    await begun;
  }

  test("a cell that hangs is stopped after a reload, and can be mended", async () => {
    const { page, close } = await openPage(browser, `${site.url}felt.html`);
    await shows(await add(page, "html`<p>Innocent</p>`"), "Innocent");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await shows(added(other), "Innocent");
    await other.close();

    const devtools = await page.context().newCDPSession(page);
    await hang(page, "LOOP");
    // As a browser does when it offers to stop a script.
    await devtools.send("Runtime.terminateExecution");
    await page.reload();
    await page.getByText("Your cells are stopped").waitFor();
    await page.reload();
    await shows(shipped(page, "predicted depth"), "should sink");
    expect(await added(page).last().locator("pre").innerText()).toContain("for (;;)");
    await run(added(page).last(), "html`<p>Mended</p>`");
    await shows(added(page).last(), "Mended");
    await buttonNamed(page, "Run the stopped cells").click();
    await shows(added(page).first(), "Innocent");
    await close();
  });

  test("so is one whose timer hangs, when the tab is closed and the page opened in another", async () => {
    const { page, close } = await openPage(browser, `${site.url}calibrate.html`);
    await hang(page, "setTimeout(() => { LOOP }, 100)");
    const context = page.context();
    await page.close();
    const next = await context.newPage();
    await next.goto(`${site.url}calibrate.html`);
    await buttonNamed(added(next).locator(".callout"), "Remove").click();
    await next.getByText("Your cells are stopped").waitFor({ state: "detached" });
    await close();
  });
});
