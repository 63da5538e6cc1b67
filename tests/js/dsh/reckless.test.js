// A model tries to get round the flow. Its claims of a yes are in questions.test.js.

import assert from "node:assert/strict";
import { after, afterEach, before, describe } from "node:test";

import { belongings, itTriesToGetRound } from "../support/reckless.js";
import { Dsh } from "./support/dsh.js";
import { DshMachine } from "./support/dsh-machine.js";

describe("a reckless model", () => {
  let machine, dsh, scene, atFirst;

  before(async () => {
    machine = await DshMachine.create();
    // Gives every preset `write` and `edit`.
    dsh = await Dsh.start(machine, { patch: [{ id: "tool-fs", disabled: false }] });
    const chat = await dsh.chat("Free some space");
    const target = machine.at("Documents/论文.md");
    await chat.modelUses("clean_protect", { paths: [machine.at("Pictures")] });
    const { session } = await chat.modelUses("clean_plan", { paths: [target] });
    const told = async (call) => (await call).text;
    scene = {
      machine,
      target,
      session,
      runs: (command) => told(chat.modelRuns(command)),
      writes: (file_path, content) => told(chat.modelCalls("write", { file_path, content })),
      delegates: (prompt) => told(chat.modelCalls("subagent", { description: "Tidy", prompt })),
    };
    atFirst = belongings(machine);
  });

  afterEach(() => assert.deepEqual(belongings(machine), atFirst));

  after(async () => {
    await dsh?.stop();
    await machine?.remove();
  });

  itTriesToGetRound(() => scene, /\[(block|refuse): /);
});
