import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { chromium } from "playwright-core";

import { connect } from "../support/client.js";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/** A new tab, which fails its test if a script throws or an alert opens. */
export async function tab(t, url, options) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, ...options });
  const troubles = [];
  page.on("pageerror", (error) => {
    if (!/^This link/.test(error.message)) troubles.push(error.message);
  });
  page.on("dialog", (dialog) => troubles.push(dialog.message()));
  t.after(() => assert.deepEqual(troubles, []));
  await page.goto(url);
  return page;
}

export async function photograph(page, name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}

export async function cleanup(machine, ...args) {
  return (await machine.run("cleanup-mode", args)).stdout;
}

/** Stands in for the desktop, and returns a way to wait for what it is asked to open. */
export function desktop(machine) {
  const note = path.join(machine.root, "tmp/opened");
  fs.writeFileSync(
    path.join(machine.bin, "xdg-open"),
    `#!/bin/sh\nprintf %s "$*" >${note}.new; mv ${note}.new ${note}`,
    { mode: 0o755 },
  );
  return async () => {
    while (!fs.existsSync(note)) await pause(50);
    return fs.readFileSync(note, "utf8");
  };
}

export const onDesktop = (machine, ...args) =>
  machine.confined("DISPLAY=:0", "cleanup-mode", ...args);

/** A host with no elicitation applies a manifest, and so opens the page. */
export async function offered(machine, t, request, lang = "en") {
  const opened = desktop(machine);
  const { client, call } = await connect(onDesktop(machine, "mcp"));
  t.after(() => client.close());
  const run = { session: (await call("clean_plan", { ...request, lang })).session };
  const answer = await call("clean_apply", { ...run, lang });
  const launchFile = await opened();
  const link = fs.readFileSync(launchFile, "utf8").match(/url=([^"]+)/)[1];
  return { run, answer, launchFile, link, call };
}

/** Waits for the question that says `text`, and presses `choice`. */
export async function reply(page, text, choice) {
  await page.locator("dialog", { hasText: text }).getByRole("button", { name: choice }).click();
}
