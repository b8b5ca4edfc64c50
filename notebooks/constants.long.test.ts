import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { priorProfile } from "../calibration/profile/profile.ts";
import { hasChromium, launchBrowser, openPage } from "../workbench/dev/browser.ts";
import {
  buttonNamed,
  clickAndConfirm,
  downloadedText,
  rowText,
  settled,
} from "../workbench/dev/notebook-driver.ts";
import { startDevSite, startStaticSite } from "../workbench/dev/sites.ts";

const upload = (page, profile) =>
  page.setInputFiles("input[type=file]", {
    name: "p.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify(profile)),
  });

describe.skipIf(!hasChromium()).each([
  ["with the server", startDevSite],
  ["in the static build", startStaticSite],
])("the Constants page %s", (_, startSite) => {
  let site, browser;
  beforeAll(async () => ([site, browser] = await Promise.all([startSite(), launchBrowser()])));
  afterAll(() => Promise.all([browser.close(), site.close()]));

  test("a named squidger is listed as text, removed, and brought back by undo", async () => {
    const { page, problems, close } = await openPage(browser, `${site.url}constants.html`);
    const potOffset = { ...priorProfile().constants.potOffset, value: 0.0026 };
    const listed = page
      .locator("#squidgers-and-sizes")
      .getByRole("table", { name: "Squidger “<b>Blue</b>”" });
    await settled(page);
    await upload(page, {
      ...priorProfile(),
      offsets: [{ squidger: "<b>Blue</b>", constants: { potOffset } }],
    });
    await page.getByRole("dialog").getByText("Squidger “<b>Blue</b>”: pot offset").waitFor();
    await buttonNamed(page.getByRole("dialog"), "Write").click();
    expect(await listed.innerText()).toContain("2.6 mm");
    await clickAndConfirm(page, "Remove: Squidger “<b>Blue</b>”", "Write");
    await listed.waitFor({ state: "detached" });
    await clickAndConfirm(page, "Undo last write", "Undo");
    await listed.waitFor();
    await clickAndConfirm(page, "Undo last write", "Undo");
    await listed.waitFor({ state: "detached" });
    expect(problems).toEqual([]);
    await close();
  });

  test("a profile is imported, compared, edited, exported and undone", async () => {
    const { page, problems, close } = await openPage(browser, `${site.url}constants.html`);
    const club = priorProfile("<i>Club</i> mat");
    club.constants.feltStiffness.value = 123e6;
    await settled(page);
    await upload(page, club);
    await buttonNamed(page.getByRole("dialog"), "Write").click();
    await page.getByText("Written.").waitFor();
    await page.getByLabel("Compare with").selectOption({ label: "Priors" });
    await page
      .getByRole("table", { name: /against/ })
      .getByText("123 kPa/mm")
      .waitFor();

    await page.getByLabel("Large wink mass (g)").fill("0.8");
    await page.keyboard.press("Tab");
    await page.getByLabel("Large wink mass (g)").fill("900");
    await buttonNamed(page, "Write equipment").click();
    await page.getByText(/^Enter a number from/).waitFor();
    await page.getByText("Nothing was written").waitFor();
    expect(await page.getByRole("dialog").count()).toBe(0);

    await page.getByLabel("Large wink mass (g)").fill("0.9");
    await page.getByLabel("I measured the values").check();
    await clickAndConfirm(page, "Write equipment", "Write");
    await page.getByText("Written. In").waitFor();
    expect(await page.getByText("Nothing was written").count()).toBe(0);
    await page.reload();
    await settled(page);
    expect(await rowText(page, "Large wink mass")).toContain("Measured by the user");
    const exported = JSON.parse(await downloadedText(page, buttonNamed(page, "Export")));
    expect(exported.constants.largeMass.value).toBeCloseTo(0.9e-3, 12);

    await clickAndConfirm(page, "Undo last write", "Undo");
    await page.getByText("Undone.").waitFor();
    expect(JSON.parse(await downloadedText(page, buttonNamed(page, "Export")))).toEqual(club);

    await upload(page, { ...club, version: 99 });
    expect(await page.getByRole("alert").innerText()).toContain("newer winkbench");
    expect(problems).toEqual([]);
    await close();
  });

  test("what is being typed in one tab survives a change to the same box in another", async () => {
    const { page: first, close } = await openPage(browser, `${site.url}constants.html`);
    const second = await first.context().newPage();
    await second.goto(first.url());
    await second.getByLabel("Pot wall (mm)").fill("1.5");
    await first.getByLabel("Pot wall (mm)").fill("2");
    await first.getByLabel("Mat width (mm)").fill("950");
    await first.keyboard.press("Tab");
    await expect
      .poll(() => second.getByLabel("Mat width (mm)").inputValue(), { timeout: 30_000 })
      .toBe("950");
    expect(await second.getByLabel("Pot wall (mm)").inputValue()).toBe("1.5");
    await buttonNamed(second, "Discard edits").click();
    await settled(second);
    await close();
  });

  test("of two tabs that write at once, the later is refused and the earlier stands", async () => {
    const { page: first, close } = await openPage(browser, `${site.url}constants.html`);
    const second = await first.context().newPage();
    await second.goto(first.url());
    for (const [page, height] of [
      [first, "40"],
      [second, "41"],
    ]) {
      await page.getByLabel("Pot height (mm)").fill(height);
      await buttonNamed(page, "Write equipment").click();
    }
    await buttonNamed(second, "Write").click();
    await second.getByText("Written.").waitFor();
    await buttonNamed(first, "Write").click();
    expect(await first.getByRole("alert").innerText()).toMatch(/changed by another tab/);
    expect(
      JSON.parse(await downloadedText(first, buttonNamed(first, "Export"))).constants.potHeight.value,
    ).toBeCloseTo(0.041, 12);
    await close();
  });
});
