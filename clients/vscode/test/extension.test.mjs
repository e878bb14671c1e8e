// Drives the packaged extension in code-server, in Chromium. Both, and memoryd, must be on PATH.
// With SCREENSHOTS set to a folder, it leaves pictures there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const FILE = `# Lighthouse

A booking site for a guest house on the coast.

## User Preferences [protected]

- 2025-01-06 08:30: [style] Keep commit subjects short
- 2025-01-06 08:45: [tooling] Install packages with pnpm

## Workflow Status

| Step | Status | Time |
|------|------|------|
| Payments | compleeted | 2025-01-06 09:00 |
`;
const located = (program) => execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
const SETTINGS = {
  "memoryd.path": located("memoryd"),
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "memoryd-")));
const root = join(scratch, "lighthouse");
const env = {
  PATH: process.env.PATH,
  HOME: scratch,
  MEMORYD_HOME: join(scratch, "home"),
  MEMORYD_MODELS: process.env.MEMORYD_MODELS ?? join(scratch, "models"),
  MEMORYD_AUTO_PREPARE: "0",
  EXTENSIONS_GALLERY: "{}",
  PASSWORD: randomUUID(),
};
let server, browser, page;

const memoryd = (...words) => execFileSync("memoryd", words, { env, cwd: root, encoding: "utf8" });
const row = (text) => page.getByRole("treeitem").filter({ hasText: text });
const line = (text) => page.locator(".view-line", { hasText: text });
const status = (text) => page.locator(".statusbar-item", { hasText: text });

async function picture(name) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), animations: "disabled" });
  }
}

async function address() {
  for await (const said of createInterface(server.stdout)) {
    const found = /listening on (http:\S+)/.exec(said);
    if (found) {
      return found[1];
    }
  }
  assert.fail("code-server did not start");
}

before(async () => {
  fs.mkdirSync(join(scratch, "data/User"), { recursive: true });
  fs.writeFileSync(join(scratch, "data/User/settings.json"), JSON.stringify(SETTINGS));
  fs.mkdirSync(root);
  execFileSync("git", ["init", "-q"], { cwd: root });
  fs.writeFileSync(join(root, "AGENTS.md"), FILE);
  fs.writeFileSync(join(root, "notes.txt"), "Refunds need a second approval\n");
  memoryd("add", "Install packages with pnpm, since npm breaks the workspace links");
  memoryd("add", "Deploys go out on Tuesdays");
  memoryd("add", "--global", "Answer in British English");

  const options = ["--user-data-dir", join(scratch, "data"), "--disable-telemetry", "--disable-update-check"];
  options.push("--extensions-dir", join(scratch, "extensions"));
  execFileSync("code-server", [...options, "--install-extension", "memoryd.vsix"], { env });
  options.push("--bind-addr", "127.0.0.1:0", "--disable-workspace-trust", "--disable-proxy");
  server = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
  const url = await address();
  server.stdout.resume();

  browser = await chromium.launch({
    executablePath: located("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
  page = await browser.newPage({ viewport: { width: 1280, height: 720 }, locale: "en-GB" });
  page.setDefaultTimeout(60_000);
  await page.route(
    ({ hostname }) => hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.request.post(`${url}login`, { form: { password: env.PASSWORD } });
  await page.goto(`${url}?folder=${root}`);
});

after(async () => {
  await picture("last").catch(() => undefined);
  await browser?.close();
  if (server) {
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
  }
  memoryd("stop");
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

test("the status item and the tree follow the daemon", async () => {
  await status("3 memories").waitFor();
  await page.getByRole("tab", { name: "Memories" }).click();
  await row("British English").waitFor();
  memoryd("add", "Staging resets every night");
  await row("Staging resets").waitFor();
  await status("4 memories").waitFor();
});

test("AGENTS.md has diagnostics and related memories", async () => {
  await row("Keep commit subjects short").click();
  await page.locator(".squiggly-warning").waitFor();
  await line("Install packages").getByText("pnpm").hover();
  await page.locator(".monaco-hover", { hasText: "workspace links" }).waitFor();
  await picture("hover");
});

test("an agent's entry reaches a buffer with unsaved changes", async () => {
  await line("A booking site").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(" Unsaved.");
  await page.locator(".tab.dirty").waitFor();
  memoryd("project", "add", "Prices include tax");
  await line("Prices include tax").waitFor();
  assert.equal(await line("Unsaved.").count(), 1);
  assert.match(fs.readFileSync(join(root, "AGENTS.md"), "utf8"), /Prices include tax/);
});

test("the tree adds a memory to AGENTS.md", async () => {
  // The last test's entry moves the rows when it arrives, and the button shows only under the pointer.
  await row("Prices include tax").waitFor();
  await row("Deploys go out").hover();
  await row("Deploys go out").getByLabel("Add to AGENTS.md").click();
  await line("Deploys go out").waitFor();
});

test("a selection is remembered, found and shown", async () => {
  await page.getByRole("tab", { name: "Explorer" }).click();
  await row("notes.txt").click();
  await line("Refunds need").click({ clickCount: 3 });
  await page.keyboard.press("F1");
  await page.keyboard.insertText("Memory: Remember Selection");
  await page.getByRole("option", { name: "Memory: Remember Selection" }).click();
  await status("5 memories").click();
  await page.getByRole("option").first().filter({ hasText: "Refunds" }).waitFor();
  await page.getByPlaceholder("Search memories").fill("which day are deploys");
  await page.getByRole("option").first().filter({ hasText: "Tuesdays" }).waitFor();
  await picture("search");
  await page.getByPlaceholder("Search memories").fill("refunds");
  await page.getByRole("option").first().filter({ hasText: "Refunds" }).click();
  await page.locator(".tab.active", { hasText: "Refunds" }).waitFor();
  await line("Refunds need a second approval").waitFor();
});
