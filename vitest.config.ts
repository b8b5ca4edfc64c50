import { defineConfig } from "vitest/config";

const FOLDERS = "{engine,calibration,reports,workbench,notebooks}";
const LONG = `${FOLDERS}/**/*.long.test.ts`;

export default defineConfig({
  test: {
    // The default leaves one core idle, which is half of a small machine.
    maxWorkers: "100%",
    // Generous, because no test measures speed: these only stop a hang.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    projects: [
      { extends: true, test: { name: "quick", include: [`${FOLDERS}/**/*.test.ts`], exclude: [LONG] } },
      { extends: true, test: { name: "long", include: [LONG], testTimeout: 600_000 } },
    ],
  },
});
