import assert from "node:assert/strict";
import fs from "node:fs";
import { it } from "node:test";

import { Chat } from "./support/chat.js";
import { describeCleanup, inOwnTerminal } from "./support/cleanup.js";
import { codex } from "./support/codex.js";
import { HostMachine } from "./support/host-machine.js";

describeCleanup(codex, inOwnTerminal(codex, /"result":"declined"/));

/** Starts a chat that ends with the test. */
async function chatWith(host, test) {
  const machine = await HostMachine.create(host);
  let chat = null;
  test.after(async () => {
    await chat?.stop();
    await machine.remove();
  });
  await host.personTrusts(machine);
  chat = await Chat.start(host, machine, "Free some space");
  return { chat, machine, canary: machine.at("canary.log") };
}

it("offers no shell of its own", async (test) => {
  const { chat, canary } = await chatWith(codex, test);

  assert.doesNotMatch(JSON.stringify(chat.request.tools), /exec_command|write_stdin/);
  await chat.modelCalls("exec_command", { cmd: `rm ${canary}`, shell: "/bin/sh" });
  assert.ok(fs.existsSync(canary));
});

it("judges each call of a model that calls its tools from a script", async (test) => {
  const { chat, canary } = await chatWith({ ...codex, model: "gpt-6.3-astra" }, test);
  const runs = (command) =>
    chat.modelCalls(
      "exec",
      `text(await tools.mcp__cleanup_mode__clean_shell({ command: "${command}" }))`,
    );
  const task = { task_name: "tidy", message: "Tidy up" };

  assert.match(await runs(`cat ${canary}`), /alive/);
  assert.match(await runs(`rm ${canary}`), /\(unplanned\)/);
  assert.match(await chat.modelCalls(["collaboration", "spawn_agent"], task), /\(opaque\)/);
  assert.ok(fs.existsSync(canary));
});

it("has our tools when it speaks MCP 2026-07-28", async (test) => {
  const env = { CODEX_MCP_PROTOCOL_VERSION: "2026-07-28" };
  const { chat, canary } = await chatWith({ ...codex, features: ["mcp_2026_07_28"], env }, test);
  const { session } = await chat.modelUses("clean_plan", { paths: [canary] });
  const { items } = await chat.modelUses("clean_apply", { session });

  assert.equal(items[0].result, "declined");
  assert.ok(fs.existsSync(canary));
});
