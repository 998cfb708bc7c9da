import { join } from "node:path";
import { defineConfig } from "vitest/config";

const packages = join(import.meta.dirname, "packages");

export default defineConfig({
  // Tests import the source. The processes that they start import dist/, as users do.
  resolve: {
    alias: [
      { find: /^@tillerkit\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@tillerkit\/([\w-]+)\/([\w-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    include: ["{packages,apps}/*/src/**/*.test.ts", "tests/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
