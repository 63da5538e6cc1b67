// When a part is missing, dead or slow, nothing runs, and the message says how to mend it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, afterEach, before, describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { assertRan, assertStopped, yes } from "./support/chat.js";
import { Dsh } from "./support/dsh.js";
import { DshMachine } from "./support/dsh-machine.js";

describe("failing closed", () => {
  let machine, dsh;

  before(async () => {
    machine = await DshMachine.create();
  });
  afterEach(() => dsh?.stop());
  after(() => machine?.remove());

  /** A chat that has used both sidecars, and their process ids. */
  async function startBusyChat() {
    dsh = await Dsh.start(machine);
    const chat = await dsh.chat("Free some space");
    await chat.modelUses("clean_status", {});
    return { chat, judge: dsh.sidecars("judge").at(-1), mcp: dsh.sidecars("mcp").at(-1) };
  }

  async function kill(pid) {
    process.kill(pid, "SIGKILL");
    while (fs.existsSync(`/proc/${pid}`)) await sleep(10);
  }

  it("blocks every call while the program is missing, and recovers when it is back", async () => {
    const away = `${machine.program}.away`;
    fs.renameSync(machine.program, away);
    dsh = await Dsh.start(machine);
    const chat = await dsh.chat("Free some space");
    const blocked = [await chat.modelRuns("echo hello"), await chat.modelCalls("clean_status", {})];
    fs.renameSync(away, machine.program);

    for (const result of blocked) assertStopped(result, /无法.*ENOENT.*`cleanup-mode setup dsh`/s);
    assertRan(await chat.modelRuns("echo hello"), /hello/);
    assertRan(await chat.modelCalls("clean_status", {}), / free of /);
  });

  it("explains a failure to start that Node.js throws", async () => {
    const beneathFile = `${machine.program}/cleanup-mode`;
    dsh = await Dsh.start(machine, { env: { CLEANUP_MODE_BIN: beneathFile } });
    const chat = await dsh.chat("Free some space");

    assertStopped(await chat.modelRuns("echo hello"), /无法.*could not be started.*ENOTDIR/s);
  });

  const impostors = [
    ["crashes", "echo 'out of luck' >&2; exit 3", /ended unexpectedly \(3 out of luck\)/],
    ["talks nonsense", "echo allow; exec cat >/dev/null", /was not understood/],
  ];
  for (const [fault, script, explanation] of impostors) {
    it(`blocks a call when the program ${fault}`, async () => {
      const impostor = await machine.addFile("impostor", `#!/bin/sh\n${script}\n`);
      fs.chmodSync(impostor, 0o755);
      dsh = await Dsh.start(machine, { env: { CLEANUP_MODE_BIN: impostor } });
      const chat = await dsh.chat("Free some space");

      assertStopped(await chat.modelRuns("echo hello"), explanation);
    });
  }

  it("restarts sidecars that died between calls", async () => {
    const { chat, judge, mcp } = await startBusyChat();
    await kill(judge);
    await kill(mcp);

    assertRan(await chat.modelCalls("clean_status", {}), / free of /);
  });

  it("moves nothing when the sidecar dies during its question", async () => {
    const { chat, mcp } = await startBusyChat();
    const file = await machine.addFile("Downloads/old.mp4", "frames");
    const { session } = await chat.modelUses("clean_plan", { paths: [file] });
    const yesTooLate = (question) => kill(mcp).then(() => yes(question));

    const result = await chat.modelCalls("clean_apply", { session }, [yesTooLate]);

    assertStopped(result, /ended unexpectedly.*clean_history/s);
    assert.ok(fs.existsSync(file));
  });

  for (const sidecar of ["judge", "mcp"]) {
    it(`blocks a call when \`${sidecar}\` hangs, and replaces it`, async () => {
      const { chat, [sidecar]: pid } = await startBusyChat();
      process.kill(pid, "SIGSTOP");

      assertStopped(await chat.modelCalls("clean_status", {}), /did not answer within/);
      assertRan(await chat.modelCalls("clean_status", {}), / free of /);
      assert.ok(!dsh.sidecars(sidecar).includes(pid));
    });
  }

  const damages = [
    [
      "cannot be loaded",
      "lib/guard.js",
      (text) => text.slice(0, 400),
      /cleanup-mode.*never started/,
    ],
    [
      "is switched off",
      "cordis.patch.yml",
      (text) => text.replace(/^( +)name: dsh-cleanup-mode$/m, "$&\n$1disabled: true"),
      /tool-bash.*waiting for cleanupGuard/,
    ],
  ];
  for (const [fault, name, damage, reason] of damages) {
    it(`starts no chat when the plugin ${fault}`, async (test) => {
      const file = machine.at(`.local/state/dsh-clean/dsh-bundle/${name}`);
      const intact = fs.readFileSync(file, "utf8");
      fs.writeFileSync(file, damage(intact));
      test.after(() => fs.writeFileSync(file, intact));
      dsh = await Dsh.start(machine);

      assert.match((await dsh.presetCard("cleanup")).broken, reason);
      await assert.rejects(dsh.chat("Free some space"), reason);
    });
  }
});
