import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const chromium = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  outputDir: "../../../target/browser-tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  // Every test runs on both hosts, but for those about one of them.
  projects: [
    { name: "server", testIgnore: "site.spec.js" },
    { name: "site", grepInvert: /@server/ },
  ],
  timeout: 120_000,
  expect: { timeout: 40_000 },
  use: {
    viewport: { width: 1360, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
});
