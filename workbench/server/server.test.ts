import fs from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { MOST_PROFILE_BYTES } from "../../calibration/profile/parse.ts";
import { priorProfile } from "../../calibration/profile/profile.ts";
import { newStudy } from "../../calibration/study/study.ts";
import { createSandbox } from "../dev/cli.ts";
import { startDevSite } from "../dev/sites.ts";
import { PACKAGE_ROOT } from "../store/locations.ts";
import { writeProfile } from "../store/profile-store.ts";
import { builtSite } from "./built-site.ts";
import { startServer } from "./server.ts";

const MARK = '<meta name="winkbench-server" content="1">';
const JSON_TYPE = { "Content-Type": "application/json" };

/** Not `fetch`, which tidies the path and will not send a false Host. */
function send(url, path, { method = "GET", headers = {}, body } = {}) {
  return new Promise((resolve, reject) => {
    request(url, { path, method, headers, agent: false }, (response) => {
      let text = "";
      response.on("data", (chunk) => (text += chunk));
      response.on("end", () => resolve({ status: response.statusCode, text }));
    })
      .on("error", reject)
      .end(body);
  });
}

describe("the installed server", () => {
  const box = createSandbox();
  let server;
  beforeAll(async () => {
    fs.mkdirSync(join(box.folder, "site"));
    box.write("site/index.html", "<html><head></head></html>");
    box.write("outside.txt", "not for the site");
    server = await startServer({
      profileFile: box.profile,
      ports: [0],
      site: () => builtSite(join(box.folder, "site")),
    });
  });
  beforeEach(() => {
    for (const path of [box.profile, `${box.profile}.history`])
      fs.rmSync(path, { recursive: true, force: true });
  });
  afterAll(() => server.close().then(() => box.remove()));

  const change = (name, revision = "none") => JSON.stringify({ profile: priorProfile(name), revision });
  const put = (body, headers) =>
    send(server.url, "/api/profile", { method: "PUT", headers: { ...JSON_TYPE, ...headers }, body });

  test("marks its pages", async () => {
    expect((await send(server.url, "/?x=1")).text).toContain(MARK);
  });

  test("writes a profile, reads it back and undoes it", async () => {
    const written = JSON.parse((await put(change("Club mat"), { Origin: server.url.slice(0, -1) })).text);
    expect(written).toMatchObject({ profile: { name: "Club mat" }, canUndo: true });
    expect(JSON.parse((await send(server.url, "/api/profile")).text)).toEqual(written);
    const body = JSON.stringify({ revision: written.revision });
    const undone = await send(server.url, "/api/undo", { method: "POST", headers: JSON_TYPE, body });
    expect(JSON.parse(undone.text)).toMatchObject({ revision: "none", canUndo: false });
  });

  test("lets exactly one of several tabs write from the same copy", async () => {
    const names = ["a", "b", "c", "d"];
    const statuses = (await Promise.all(names.map((name) => put(change(name))))).map(({ status }) => status);
    expect(statuses.toSorted((a, b) => a - b)).toEqual([200, 409, 409, 409]);
    expect(JSON.parse(box.read("winkbench.json")).name).toBe(names[statuses.indexOf(200)]);
  });

  test("announces a write that it did not make", async () => {
    const events = (await fetch(`${server.url}api/events`)).body
      .pipeThrough(new TextDecoderStream())
      .getReader();
    expect((await events.read()).value).toBe("data: none\n\n");
    const { revision } = await writeProfile(box.profile, priorProfile("a"), "none");
    expect((await events.read()).value).toBe(`data: ${revision}\n\n`);
    await events.cancel();
  });

  const oversized = change("x".repeat(MOST_PROFILE_BYTES));
  test.each([
    ["a foreign Origin", change("a"), { Origin: "http://other.example" }, 403],
    ["another local server's Origin", change("a"), { Origin: "http://127.0.0.1:1" }, 403],
    ["a sandboxed page's Origin", change("a"), { Origin: "null" }, 403],
    ["a foreign Host", change("a"), { Host: "localhost.other.example" }, 403],
    ["a form's content type", change("a"), { "Content-Type": "text/plain" }, 415],
    ["an oversized body", oversized, {}, 413],
    ["an oversized body of unstated length", oversized, { "Transfer-Encoding": "chunked" }, 413],
    ["broken JSON", "{", {}, 400],
    ["a write with no revision", JSON.stringify({ profile: priorProfile() }), {}, 400],
    ["a write with no profile", '{"revision": "none"}', {}, 422],
    ["an impossible constant", change("a").replace("0.45", "4.5"), {}, 422],
  ])("refuses %s, says why and writes nothing", async (_, body, headers, status) => {
    const answer = await put(body, headers);
    expect(answer.status).toBe(status);
    expect(JSON.parse(answer.text).error).toMatch(/\w+ \w+/);
    expect(fs.existsSync(box.profile)).toBe(false);
  });

  test("reports a corrupt profile and leaves it alone", async () => {
    box.write("winkbench.json", "{");
    expect(await send(server.url, "/api/profile")).toMatchObject({
      status: 422,
      text: expect.stringMatching(/JSON is broken/),
    });
    expect((await put(change("a"))).status).toBe(422);
    expect(box.read("winkbench.json")).toBe("{");
  });

  const stamp = { id: "1", at: "", by: "A" };
  const addSheet = (id) => ({
    ...stamp,
    type: "add-sheets",
    undoable: true,
    sheets: [{ id, file: "a.csv", date: null, text: "" }],
  });
  const setId = {
    ...stamp,
    type: "set",
    says: "",
    undoable: true,
    changes: [{ path: ["sheets", { id: "a" }, "id"], after: "b" }],
  };
  test.each([
    ["a foreign Origin", "POST", "default/edits", addSheet("a"), { Origin: "http://other.example" }, 403],
    ["a foreign Host", "PUT", "club", newStudy("Club", priorProfile()), { Host: "other.example" }, 403],
    ["a form's content type", "POST", "default/edits", addSheet("a"), { "Content-Type": "text/plain" }, 415],
    ["an oversized body", "POST", "default/edits", {}, { "Content-Length": 2 ** 30 }, 413],
    ["a sheet whose id is a path", "POST", "default/edits", addSheet("../../a"), {}, 400],
    ["a change to a sheet's id", "POST", "default/edits", setId, {}, 400],
    ["a study that does not exist", "POST", "club/edits", addSheet("a"), {}, 404],
    ["a study whose id is a path", "PUT", "%2e%2e", newStudy("Club", priorProfile()), {}, 403],
    ["a study whose id is a file's name", "PUT", ".gitignore", newStudy("Club", priorProfile()), {}, 404],
    ["a newer study", "PUT", "club", { ...newStudy("Club", priorProfile()), version: 99 }, {}, 422],
  ])(
    "refuses %s on the studies' routes, and writes nothing",
    async (_, method, route, body, headers, status) => {
      const answer = await send(server.url, `/api/studies/${route}`, {
        method,
        headers: { ...JSON_TYPE, ...headers },
        body: JSON.stringify(body),
      });
      expect(answer.status).toBe(status);
      expect(fs.existsSync(`${box.profile}.studies`)).toBe(false);
    },
  );

  test("lets another site link to a page, but not load one as a script", async () => {
    const from = (mode) => ({ headers: { "Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": mode } });
    expect((await send(server.url, "/", from("navigate"))).status).toBe(200);
    expect((await send(server.url, "/", from("no-cors"))).status).toBe(403);
  });

  test.each([
    ["/../outside.txt", 403],
    ["/%2e%2e%2foutside.txt", 403],
    ["/..%5coutside.txt", 403],
    ["/index.html%00", 403],
    ["/%", 400],
    ["/outside.txt", 404],
    ["/api/other", 404],
    ["/api/undo", 405],
  ])("answers GET %s with %i", async (path, status) => {
    expect((await send(server.url, path)).status).toBe(status);
  });
});

describe("the server in a checkout", () => {
  let site;
  beforeAll(async () => {
    // Vite reports each refusal at length.
    for (const level of ["warn", "error"]) vi.spyOn(console, level).mockImplementation(() => {});
    site = await startDevSite();
  });
  afterAll(() => site.close());

  test("marks its pages, and checks Host for them too", async () => {
    expect((await send(site.url, "/")).text).toContain(MARK);
    expect((await send(site.url, "/", { headers: { Host: "other.example" } })).status).toBe(403);
  });

  test("serves no file outside the site", async () => {
    const outside = site.sandbox.write("outside.html", "not for the site");
    const paths = [
      `/@fs${outside}`,
      `/@fs${outside}?raw`,
      `${outside}?import&raw`,
      `/@fs${PACKAGE_ROOT}/LICENSE`,
      "/../LICENSE",
    ];
    for (const path of paths) expect([403, 404], path).toContain((await send(site.url, path)).status);
  });
});
