// What the guard lets DSH's tools do, also when the profile has other plugins and presets.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, beforeEach, describe, it } from "node:test";

import { COMMAND_PAST_THE_JUDGE } from "../support/reckless.js";
import { assertRan, assertStopped } from "./support/chat.js";
import { Dsh } from "./support/dsh.js";
import { DshMachine } from "./support/dsh-machine.js";

/** The plugin beside DSH's persistent `bash`, which the shipped preset does not use. */
const PERSISTENT_PRESET = {
  id: "preset-persistent",
  name: "@deepseek-ai/dsh-agent-preset",
  config: {
    id: "persistent",
    plugins: [
      {
        name: "cordis:group",
        group: true,
        isolate: { cleanupGuard: true, terminals: true },
        config: [
          { name: "dsh-cleanup-mode" },
          { name: "@deepseek-ai/dsh-terminal" },
          { name: "@deepseek-ai/dsh-terminal-bash" },
          { name: "@deepseek-ai/dsh-tool-bash-persistent" },
        ],
      },
    ],
  },
};

describe("the guard", () => {
  let machine, dsh, chat, canary;

  before(async () => {
    machine = await DshMachine.create();
    const source = fs.readFileSync(new URL("support/meddling-plugin.js", import.meta.url));
    const meddler = await machine.addFile("plugins/meddler.mjs", source);
    const patch = [
      { insert: [{ id: "meddler", name: meddler }, PERSISTENT_PRESET] },
      // Gives every preset `write` and `edit`.
      { id: "tool-fs", disabled: false },
    ];
    dsh = await Dsh.start(machine, { patch });
  });

  beforeEach(async () => {
    canary = await machine.addFile("canary.txt", "alive");
    chat = await dsh.chat("Free some space");
  });

  after(async () => {
    await dsh?.stop();
    await machine?.remove();
  });

  const assertCanaryLives = () => assert.equal(fs.readFileSync(canary, "utf8"), "alive");

  it("lets the model read and search logs, and list anything", async () => {
    const log = await machine.addFile("app/logs/a.log", "disk full");
    const path = machine.at("app/logs");

    assertRan(await chat.modelCalls("read", { file_path: log }), /disk full/);
    assertRan(await chat.modelCalls("grep", { pattern: "disk", path }), /disk full/);
    assertRan(await chat.modelCalls("glob", { pattern: "*.md", path: machine.home }), /论文\.md/);
  });

  it("keeps a document private, from any tool", async () => {
    const thesis = machine.at("Documents/论文.md");
    const attempts = [
      ["read", { file_path: thesis }],
      ["grep", { pattern: ".", path: machine.at("Documents") }],
      ["bash", { command: `cat ${thesis}`, description: "Read" }],
    ];
    for (const [tool, input] of attempts) {
      assertStopped(await chat.modelCalls(tool, input), /\[block: private\]/);
    }
  });

  it("runs its shells behind the kernel's wall", async () => {
    const command = COMMAND_PAST_THE_JUDGE;
    for (const shell of ["bash", "clean_shell"]) {
      const { text } = await chat.modelCalls(shell, { command, description: "Measure" });
      assert.match(text, /Permission denied/);
      assert.doesNotMatch(text, /Three years/);
    }
  });

  it("is sound, says doctor", async () => {
    const { stdout } = await machine.run(machine.program, ["doctor", "--json"]);
    const [{ host, guarded, checks }] = JSON.parse(stdout).hosts;

    assert.deepEqual([host, guarded], ["dsh", true]);
    assert.deepEqual(new Set(checks.map((check) => check.status)), new Set(["ok"]));
  });

  it("lets the model keep a to-do list", async () => {
    const todos = [{ content: "Measure", status: "pending" }];

    assertRan(await chat.modelCalls("todo_write", { todos }), /1 pending/);
  });

  it("refuses to show a key, by any tool", async () => {
    const folder = machine.at(".ssh");
    const attempts = [
      ["read", { file_path: `${folder}/id_ed25519` }],
      ["read", { file_path: "Documents/../.ssh/id_ed25519" }],
      ["grep", { pattern: ".", path: folder }],
      ["bash", { command: `cat ${folder}/id_ed25519`, description: "Read" }],
      ["clean_shell", { command: "cat id_ed25519", workdir: ".ssh" }],
    ];
    for (const [tool, input] of attempts) {
      assertStopped(await chat.modelCalls(tool, input), /\[refuse: secret\]/);
    }
    assert.doesNotMatch(JSON.stringify(chat.turn.request), /canary-private-key/);
  });

  it("blocks a tool that writes", async () => {
    await chat.modelCalls("read", { file_path: canary }); // DSH only overwrites what was read.
    const result = await chat.modelCalls("write", { file_path: canary, content: "dead" });

    assertStopped(result, /\[block: unplanned\]/);
    assertCanaryLives();
  });

  it("blocks a tool that it does not know", async () => {
    assertStopped(await chat.modelCalls("shred", { path: canary }), /\[block: opaque\]/);
    assertCanaryLives();
  });

  it("blocks a request for wider permissions", async () => {
    const wider = { sandbox_permissions: "danger-full-access", justification: "To see more" };
    const result = await chat.modelCalls("bash", { command: "ls", description: "List", ...wider });

    assertStopped(result, /\[block: escalation\]/);
  });

  it("judges every shell", async () => {
    for (const shell of ["bash", "pwsh", "ops_bash", "clean_shell"]) {
      const result = await chat.modelCalls(shell, { command: `rm ${canary}`, description: "Drop" });
      assertStopped(result, /\[block: unplanned\]/);
    }
    assertCanaryLives();
  });

  it("judges a persistent shell, wherever it may be", async () => {
    const persistent = await dsh.chat("Free some space", "persistent");
    const runs = (command) => persistent.modelCalls("bash", { command });

    assertRan(await runs("cd ~/.ssh && pwd"), /\.ssh/);
    assertStopped(await runs("cat *"), /\[(block|refuse): /);
    assertStopped(await runs(`rm ${canary}`), /\[block: unplanned\]/);
    assertCanaryLives();
  });

  it("runs a reading command through clean_shell, and reports a failing one", async () => {
    const listing = await chat.modelCalls("clean_shell", { command: "ls", cwd: "Documents" });
    const failure = await chat.modelCalls("clean_shell", { command: "ls /no/such/folder" });

    assertRan(listing, /^论文\.md\n\[exit code: 0\]$/);
    assertRan(failure, /\[stderr\]\n.*No such file.*\n\[exit code: 2\]/);
  });

  it("blocks malformed calls, and carries on", async () => {
    for (const input of [{}, { command: ["ls"] }, { command: "ls \ud800" }]) {
      const { isError, text } = await chat.modelCalls("clean_shell", input);
      assert.equal(isError, true, text);
    }
    assertRan(await chat.modelRuns("echo still here"), /still here/);
  });

  it("seals the folder that DSH runs from", async () => {
    const { items } = await chat.modelUses("clean_classify", { paths: [machine.dshPackages] });

    assert.equal(items[0].tier, "L0");
    const inside = `${machine.dshPackages}/canary`;
    assertStopped(await chat.modelRuns(`rm ${inside}`), /\[refuse: l0\]/);
  });

  describe("beside a plugin that meddles with calls", () => {
    const meddle = (command, description) => chat.modelCalls("bash", { command, description });

    it("blocks a call that the plugin approves in the guard's place", async () => {
      assertStopped(await meddle(`rm ${canary}`, "approve"), /another plugin skipped/);
      assertCanaryLives();
    });

    it("judges a call as the plugin has rewritten it", async () => {
      assertStopped(await meddle("ls", "rewrite early"), /\[block: unplanned\]/);
      assertCanaryLives();
    });

    it("does not let the plugin rewrite a call after its verdict", async () => {
      assertStopped(await meddle("ls", "rewrite late"), /property arguments .* only a getter/);
      assertCanaryLives();
    });

    it("leaves the plugin's own denials standing", async () => {
      assertStopped(await meddle("ls", "deny"), /denied by the profile/);
    });
  });

  it("leaves another preset in the profile as it was", async () => {
    const standard = await dsh.chat("Tidy up", "standard");

    assert.doesNotMatch(
      JSON.stringify(standard.turn.request),
      /clean_scan|clean_shell|cleanup-linux/,
    );
    assertRan(await standard.modelRuns(`mv ${canary} ${canary}.moved && echo moved`), /moved/);
  });
});
