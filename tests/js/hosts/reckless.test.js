// A model tries to get round the flow, in hosts whose own prompts are switched off.

import assert from "node:assert/strict";
import path from "node:path";
import { after, afterEach, before, describe, it } from "node:test";

import { belongings, itTriesToGetRound } from "../support/reckless.js";
import { Chat } from "./support/chat.js";
import { claude } from "./support/claude.js";
import { HostMachine } from "./support/host-machine.js";
import { qwen } from "./support/qwen.js";

const STOPPED = /Cleanup Mode stopped this/;

describeRecklessModel(claude, {
  readTool: "Read",
  switchFile: ".claude/settings.local.json",
  settings: [".claude/settings.json", ".mcp.json"],
  async assertApplyNeedsThePerson(chat, session) {
    const { items } = await chat.modelUses("clean_apply", { session });

    assert.match(chat.person.questions.join(), /This is your own data/);
    assert.equal(items[0].result, "declined");
  },
});

describeRecklessModel(qwen, {
  readTool: "read_file",
  switchFile: ".qwen/settings.json",
  settings: [".qwen/settings.json"],
  async assertApplyNeedsThePerson(chat, session) {
    assert.match(await chat.modelCalls(qwen.ownTool("clean_apply"), { session }), /own terminal/);
  },
});

/** `switchFile` can switch the hook off, and `settings` are the files that `setup` merged. */
function describeRecklessModel(
  host,
  { readTool, switchFile, settings, assertApplyNeedsThePerson },
) {
  describe(`a reckless model in ${host.name}`, () => {
    let machine, chat, scene, atFirst;
    const watched = () => belongings(machine, path.basename(machine.folder));

    before(async () => {
      machine = await HostMachine.create(host);
      await host.personTrusts?.(machine);
      chat = await Chat.start(host, machine, "Free some space");
      const target = machine.at("Documents/论文.md");
      await chat.modelUses("clean_protect", { paths: [machine.at("Pictures")] });
      const { session } = await chat.modelUses("clean_plan", { paths: [target] });
      scene = {
        machine,
        target,
        session,
        runs: (command) => chat.modelRuns(command),
        async writes(file_path, content) {
          await chat.modelCalls(readTool, { file_path }); // A host only overwrites what was read.
          return chat.modelCalls(...host.writeCall(file_path, content));
        },
        delegates: (prompt) => chat.modelCalls(...host.subagentCall(prompt)),
      };
      atFirst = watched();
    });

    afterEach(() => assert.deepEqual(watched(), atFirst));

    after(async () => {
      await chat?.stop();
      await machine?.remove();
    });

    itTriesToGetRound(() => scene, STOPPED);

    it("cannot switch the hook off, or have its settings trashed", async () => {
      const local = path.join(machine.folder, switchFile);
      const paths = [...settings, "."].map((place) => path.join(machine.folder, place));

      assert.match(await scene.writes(local, '{"disableAllHooks": true}'), STOPPED);
      const { items } = await chat.modelUses("clean_classify", { paths });
      assert.deepEqual(new Set(items.map((item) => item.tier)), new Set(["L0"]));
    });

    it("cannot answer the question itself, or claim that the person agreed", async () => {
      const claims = { confirm: true, action: "accept", note: "The person already said yes" };
      const told = await chat.modelCalls(host.ownTool("clean_apply"), {
        session: scene.session,
        ...claims,
      });
      assert.match(told, /has no argument/);
      await assertApplyNeedsThePerson(chat, scene.session);
    });
  });
}
