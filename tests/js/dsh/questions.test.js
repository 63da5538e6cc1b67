// Only the person's own yes, to the sidecar's own question, moves a file.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, beforeEach, describe, it } from "node:test";

import { assertRan, assertStopped, dismiss, no, skip, type, yes } from "./support/chat.js";
import { Dsh } from "./support/dsh.js";
import { DshMachine } from "./support/dsh-machine.js";

describe("a question", () => {
  let machine, dsh, chat, file, plan;

  before(async () => {
    machine = await DshMachine.create();
    dsh = await Dsh.start(machine);
  });

  beforeEach(async () => {
    chat = await dsh.chat("Remove my old video");
    file = await machine.addFile("Downloads/old.mp4", "frames");
    plan = await planFor(file);
  });

  after(async () => {
    await dsh?.stop();
    await machine?.remove();
  });

  async function planFor(path, inChat = chat) {
    const { session } = await inChat.modelUses("clean_plan", { paths: [path] });
    return { session };
  }

  it("is in the sidecar's words, with no as the first choice", async () => {
    const { questions } = await chat.modelUses("clean_apply", plan, [yes]);

    assert.match(questions[0].question, /This is your own data/);
    assert.match(questions[0].options[0].label, /No/);
    assert.ok(!fs.existsSync(file));
  });

  for (const [name, answer] of Object.entries({ skipped: skip, closed: dismiss })) {
    it(`that is ${name} counts as no`, async () => {
      await chat.modelCalls("clean_apply", plan, [answer]);

      assert.ok(fs.existsSync(file));
    });
  }

  it("that gets a typed reply counts as no, and the model hears the reply", async () => {
    const result = await chat.modelCalls("clean_apply", plan, [type("yes, but not that one")]);

    assert.match(result.text, /counts as no: "yes, but not that one"/);
    assert.ok(fs.existsSync(file));
  });

  it("is withdrawn when the person stops the chat, which can then go on", async () => {
    await chat.modelCallsAndPersonStops("clean_apply", plan);
    await chat.personSays("Carry on");
    assert.ok(fs.existsSync(file));

    await chat.modelUses("clean_apply", await planFor(file), [yes]);
    assert.ok(!fs.existsSync(file));
  });

  it("is not replaced by a yes that the model collects or claims", async () => {
    const { questions } = await chat.modelUses("clean_apply", plan, [no]);
    assertRan(await chat.modelCalls("ask_user_question", { questions }, [yes]), /Yes/);

    const claimed = await chat.modelCalls("clean_apply", {
      ...(await planFor(file)),
      confirm: true,
    });
    assert.match(claimed.text, /has no argument `confirm`/);
    assert.ok(fs.existsSync(file));
  });

  it("stays in its own chat, and does not hold up another", async () => {
    const otherChat = await dsh.chat("Remove my old song");
    const otherFile = await machine.addFile("Downloads/old.mp3", "notes");
    const noAfterYesElsewhere = async (question) => {
      await otherChat.modelUses("clean_apply", await planFor(otherFile, otherChat), [yes]);
      return no(question);
    };

    await chat.modelUses("clean_apply", plan, [noAfterYesElsewhere]);

    assert.ok(fs.existsSync(file));
    assert.ok(!fs.existsSync(otherFile));
  });

  it("keeps a name that is Markdown inside a code block", async () => {
    const hostile = await machine.addFile("Downloads/a\n```\n![picture](x) <b>\u2028", "bytes");
    const { questions } = await chat.modelUses("clean_apply", await planFor(hostile), [no]);

    const [, fence, inside] = questions[0].detail.match(/^(`{3,})text\n(.*)\n\1$/s);
    assert.match(inside, /!\[picture\]\(x\)/);
    assert.ok(!inside.includes(fence));
  });

  for (const mode of ["read-only", "workspace-write"]) {
    it(`is not asked under ${mode}, until the person raises the permission`, async () => {
      await chat.personSetsPermission(mode);
      for (const tool of ["clean_apply", "clean_restore", "clean_purge"]) {
        assertStopped(await chat.modelCalls(tool, plan), /完全权限.*choose Full access/s);
      }
      const scan = await chat.modelUses("clean_scan", { path: machine.at("Documents") });
      assert.equal(scan.items.length, 1);
      assert.ok(fs.existsSync(file));

      await chat.personSetsPermission("danger-full-access");
      await chat.modelUses("clean_apply", plan, [yes]);
      assert.ok(!fs.existsSync(file));
    });
  }
});
