import { expect, test } from "vitest";
import { hasChromium, launchBrowser, openPage } from "../dev/browser.ts";
import { settled } from "../dev/notebook-driver.ts";
import { startDevSite } from "../dev/sites.ts";

test.skipIf(!hasChromium())("a tap near a point names its row, within a phone's screen", async () => {
  const [site, browser] = await Promise.all([startDevSite(), launchBrowser()]);
  try {
    const phone = { viewport: { width: 360, height: 740 }, hasTouch: true };
    const { page, problems } = await openPage(browser, `${site.url}calibrate.html`, phone);
    const point = page.locator("[data-figure=rotation-law] path:has(> title)").first();
    await point.waitFor();
    await settled(page);
    await point.evaluate((mark) => mark.scrollIntoView({ block: "center" }));
    await settled(page);
    const { x, y } = await point.boundingBox();
    await page.touchscreen.tap(x - 2, y - 2);
    const tip = page.getByRole("tooltip");
    expect(await tip.innerText()).toMatch(/^\S+: .*tucker-1979-reconstructed\.csv, line \d+$/);
    const box = await tip.boundingBox();
    expect([box.x >= 0, box.x + box.width <= 360]).toEqual([true, true]);
    await page.keyboard.press("Escape");
    await tip.waitFor({ state: "hidden" });
    expect(problems).toEqual([]);
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
});
