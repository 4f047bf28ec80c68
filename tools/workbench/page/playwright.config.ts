import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const PORT = 8417;

export default defineConfig({
  testDir: "tests",
  outputDir: "../../../target/workbench-tests",
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    },
  },
  webServer: { command: `npm run serve -- --port ${PORT}`, port: PORT },
});
