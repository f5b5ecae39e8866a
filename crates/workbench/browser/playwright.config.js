import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const which = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

/** `$FIREFOX` names a Firefox as its makers ship it, which is driven through WebDriver BiDi. Playwright 1.66 sends commands that Firefox 153 lacks. */
const browser = process.env.FIREFOX
  ? { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: which(process.env.FIREFOX) } }
  : {
      permissions: ["clipboard-read", "clipboard-write"],
      launchOptions: {
        executablePath: process.env.CHROMIUM ?? which("chromium"),
        args: ["--disable-gpu", "--disable-quic"],
      },
    };

export default defineConfig({
  outputDir: "../../../target/browser-tests",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  // Every test runs on both hosts, but for those about one of them.
  projects: [
    { name: "server", testIgnore: "site.spec.js" },
    { name: "site", grepInvert: /@server/ },
  ],
  timeout: 120_000,
  expect: { timeout: 40_000 },
  use: { viewport: { width: 1360, height: 860 }, ...browser },
});
