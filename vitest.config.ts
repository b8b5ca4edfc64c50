import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{engine,calibration,reports,workbench,notebooks}/**/*.test.ts"],
    // Generous, because no test measures speed: these only stop a hang.
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
