import type { Command } from "commander";
import { join } from "node:path";
import type { ServerOptions } from "../../server/server.ts";
import { shownPath } from "../../store/files.ts";
import { IS_CHECKOUT, PACKAGE_ROOT, studiesFolder } from "../../store/locations.ts";
import { numberIn, type CommonOptions } from "../options.ts";
import { notice, print } from "../output.ts";

const USUAL_PORT = 5173;
const USUAL_PORTS = Array.from({ length: 20 }, (_, index) => USUAL_PORT + index);

export function register(program: Command): void {
  program
    .command("serve")
    .description("serve the notebooks on this machine, writing back to the profile")
    .option(
      "--port <n>",
      `0 takes any free port (default: the first free one from ${USUAL_PORT})`,
      numberIn({ integer: true, min: 0, max: 65535 }),
    )
    .action(serve);
}

const openSite: ServerOptions["site"] = async (server) =>
  IS_CHECKOUT
    ? (await import("../../server/source-site.ts")).sourceSite(server, true)
    : (await import("../../server/built-site.ts")).builtSite(join(PACKAGE_ROOT, "dist", "site"));

async function serve(options: CommonOptions & { readonly port?: number }): Promise<void> {
  const { startServer } = await import("../../server/server.ts");
  const { loadProfile, profileFile } = await import("../profile.ts");
  const { file } = loadProfile(options);
  const server = await startServer({
    profileFile: profileFile(options),
    ports: options.port === undefined ? USUAL_PORTS : [options.port],
    site: openSite,
  });
  if (options.port === undefined && server.port !== USUAL_PORT) {
    notice(`Port ${USUAL_PORT} is in use, so this is on ${server.port}.`);
  }
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void server.close());
  print(`The notebooks are at ${server.url}`);
  const studies = shownPath(studiesFolder(profileFile(options)));
  notice(`They read and write ${file}, and keep studies in ${studies}. Ctrl-C stops the server.`);
}
