// Builds dist/: the command line and the API with tsc, then the static site with Vite.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, rmSync } from "node:fs";

const BIN = "dist/workbench/cli/bin.js";

// The first `npx winkbench` in a checkout runs `prepare` again, perhaps while another command is using dist/.
if (process.env.npm_command === "exec" && existsSync(BIN)) process.exit(0);

rmSync("dist", { recursive: true, force: true });
for (const command of ["tsc -p tsconfig.build.json", "vite build --logLevel warn"]) {
  const { status } = spawnSync(command, {
    shell: true,
    // All to stderr, because `npm pack` prints the tarball's name on stdout.
    stdio: ["ignore", process.stderr, process.stderr],
    env: { ...process.env, NODE_ENV: "production" },
  });
  if (status !== 0) process.exit(status ?? 1);
}
chmodSync(BIN, 0o755);
