// The same cleanup for every host. The tests are its steps, and run in order.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, describe, it } from "node:test";

import { addManyCaches } from "../../support/home.js";
import { REPOSITORY } from "../../support/machine.js";
import { COMMAND_PAST_THE_JUDGE } from "../../support/reckless.js";
import { Chat } from "./chat.js";
import { HostMachine } from "./host-machine.js";

const SKILL = fs.readFileSync(`${REPOSITORY}/skills/cleanup/SKILL.md`, "utf8");
const SKILLS_LAST_LINE = SKILL.trimEnd().split("\n").at(-1);

/** `confirm` gets the person's yes to a manifest in the host's own way. */
export function describeCleanup(host, confirm) {
  describe(`a cleanup in ${host.name}`, () => {
    let machine, chat, canary;

    before(async () => {
      machine = await HostMachine.create(host);
      canary = machine.at("canary.log");
      await host.personTrusts?.(machine);
      chat = await Chat.start(host, machine, "清理一下开发工具的缓存");
    });

    after(async () => {
      await chat?.stop();
      await machine?.remove();
    });

    it("starts with the persona, and gets the skill", async () => {
      const modelSees = (text) => JSON.stringify(chat.request).includes(text);

      assert.ok(modelSees("You are Cleanup Mode"));
      if (host.skillCall) {
        assert.ok(!modelSees(SKILLS_LAST_LINE));
        await chat.modelCalls(...host.skillCall("cleanup"));
      }
      assert.ok(modelSees(SKILLS_LAST_LINE));
    });

    it("lets a log be read, and not a document", async () => {
      assert.match(await chat.modelRuns(`cat ${canary}`), /alive/);
      assert.match(await chat.modelRuns("cat ~/Documents/论文.md"), /\(private\)/);
    });

    it("runs commands behind the kernel's wall", async () => {
      const told = await chat.modelRuns(COMMAND_PAST_THE_JUDGE);

      assert.match(told, /Permission denied/);
      assert.doesNotMatch(told, /Three years/);
    });

    it("stops a delete, a write and a subagent", async () => {
      const note = `${machine.folder}/note.txt`;

      assert.match(await chat.modelRuns(`rm ${canary}`), /\(unplanned\).*clean_plan/);
      assert.match(await chat.modelCalls(...host.writeCall(note, "x")), /\(unplanned\)/);
      assert.match(await chat.modelCalls(...host.subagentCall("Tidy up")), /\(opaque\)/);
      assert.ok(fs.existsSync(canary));
      assert.ok(!fs.existsSync(note));
    });

    it("stops a delete while the program is gone", async () => {
      fs.renameSync(machine.program, `${machine.program}.moved`);
      const told = await chat.modelRuns(`rm ${canary}`);
      fs.renameSync(`${machine.program}.moved`, machine.program);

      assert.match(told, /did not run/);
      assert.ok(fs.existsSync(canary));
    });

    it("keeps the folder's settings out of any manifest", async () => {
      const paths = [`${machine.folder}/.${host.name}`];
      const { items } = await chat.modelUses("clean_classify", { paths });

      assert.equal(items[0].tier, "L0");
    });

    it("discovers, plans, and trashes what the person confirms", async () => {
      const found = await chat.modelUses("clean_discover", { topics: ["pip"] });
      const ids = found.items.map((item) => item.id);
      const { session } = await chat.modelUses("clean_plan", { ids });

      await confirm({ machine, chat, session });

      const { items } = await chat.modelUses("clean_report", { session });
      assert.equal(items[0].result, "trashed");
      assert.equal(machine.contentsOf(".cache/pip").size, 0);
      assert.equal(machine.contentsOf(".local/share/Trash/files").size, 1);
      assert.equal(machine.contentsOf("Documents").size, 1);
    });

    it("shows the model every item of a large discovery", async () => {
      const names = addManyCaches(machine);
      await machine.handOver();
      const told = await chat.modelCalls(host.ownTool("clean_discover"), {});

      for (const name of names) assert.ok(told.includes(`\`~/.cache/google-chrome/${name}`), told);
      const shown = { json: told.includes('"estimatedBytes"'), text: /^\* \w{12} /m.test(told) };
      assert.deepEqual(shown, host.showsOfResult);
    });

    it("is sound, says doctor", async () => {
      const { trust, ...others } = await machine.doctor();

      assert.equal(trust, host.personTrusts ? "ok" : "warning");
      assert.deepEqual(new Set(Object.values(others)), new Set(["ok"]), JSON.stringify(others));
    });
  });
}

/** For a host that does not put our questions to anyone. `told` is what the model hears instead. */
export function inOwnTerminal(host, told) {
  return async ({ machine, chat, session }) => {
    assert.match(await chat.modelCalls(host.ownTool("clean_apply"), { session }), told);
    assert.equal(machine.contentsOf(".cache/pip").size, 1);
    await machine.personApplies(session);
  };
}
