import { expect, test } from "vitest";
import { createSandbox, untilPrinted } from "../dev/cli.ts";

test("`serve` prints its address, refuses a port in use, and ends cleanly on Ctrl-C with a page still listening", async () => {
  const box = createSandbox();
  const { child, outcome } = box.start("serve", "--port", "0");
  try {
    const url = await untilPrinted(child, /http:\/\/127\.0\.0\.1:\d+\//);
    expect((await fetch(`${url}api/events`)).status).toBe(200);
    const { port } = new URL(url);
    expect(await box.run("serve", "--port", port)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`Port ${port} is in use`),
    });
  } finally {
    child.kill("SIGINT");
  }
  expect((await outcome).code).toBe(0);
  box.remove();
});
