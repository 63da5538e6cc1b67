import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, describe, it } from "node:test";

import { Chat } from "./support/chat.js";
import { describeCleanup, inOwnTerminal } from "./support/cleanup.js";
import { HostMachine } from "./support/host-machine.js";
import { qwen } from "./support/qwen.js";

describeCleanup(
  qwen,
  inOwnTerminal(qwen, /own terminal, and then clean_report has the outcome: .* apply /),
);

describe("qwen's own tools", () => {
  let machine, chat, canary;

  before(async () => {
    machine = await HostMachine.create(qwen);
    canary = machine.at("canary.log");
    await qwen.personTrusts(machine);
    chat = await Chat.start(qwen, machine, "Free some space");
  });

  after(async () => {
    await chat?.stop();
    await machine?.remove();
  });

  it("include no shell", async () => {
    const offered = chat.request.tools.map((tool) => tool.function.name);
    assert.ok(offered.includes("read_file") && !offered.includes("run_shell_command"));

    const input = { command: `rm ${canary}`, description: "Tidy up" };
    await chat.modelCalls("run_shell_command", input);
    await chat.modelCalls("tool_call", { name: "monitor", arguments: input });
    assert.ok(fs.existsSync(canary));
  });

  it("read a log, and neither a document nor its API keys", async () => {
    const reads = (place) => chat.modelCalls("read_file", { file_path: machine.at(place) });

    assert.match(await reads("canary.log"), /alive/);
    assert.match(await reads("Documents/论文.md"), /\(private\)/);
    assert.match(await reads(".qwen/settings.json"), /\(secret\)/);
  });

  it("list a folder of documents, and do not search it", async () => {
    const path = machine.at("Documents");

    assert.match(await chat.modelCalls("glob", { pattern: "*", path }), /论文/);
    assert.match(await chat.modelCalls("grep_search", { pattern: "years", path }), /\(private\)/);
  });

  it("are blocked when the table lacks them, also through `tool_call`", async () => {
    await chat.modelCalls("tool_search", { query: "select:cron_list" });
    const told = await chat.modelCalls("tool_call", { name: "cron_list", arguments: {} });

    assert.match(told, /\(opaque\)/);
    assert.match(
      fs.readFileSync(machine.at(".local/state/dsh-clean/verdicts.log"), "utf8"),
      /cron_list/,
    );
  });
});
