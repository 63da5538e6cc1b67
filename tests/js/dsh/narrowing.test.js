// A person says yes to only some of a question, and sees how far a long call has got.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, beforeEach, describe, it } from "node:test";

import { SAFE, fillHome } from "../support/home.js";
import { assertStopped, no, some, tick, yes } from "./support/chat.js";
import { Dsh } from "./support/dsh.js";
import { DshMachine } from "./support/dsh-machine.js";

const APPS = ["npm", "pip", "go"];
const FOLDERS = ["~/.npm/_cacache", "~/.cache/pip", "~/.cache/go-build"];

describe("in DSH", () => {
  let machine, dsh, chat;

  before(async () => {
    machine = await DshMachine.create();
    dsh = await Dsh.start(machine);
  });

  beforeEach(async () => {
    fillHome(machine);
    await machine.handOver();
    chat = await dsh.chat("Clean my caches");
  });

  after(async () => {
    await dsh?.stop();
    await machine?.remove();
  });

  const present = () => APPS.filter((app) => fs.existsSync(machine.at(SAFE[app][0])));

  async function apply(paths, answers) {
    const { session } = await chat.modelUses("clean_plan", { paths });
    return chat.modelUses("clean_apply", { session }, answers);
  }

  it("only the apps that are ticked go, and only they are offered to be freed", async () => {
    const { items, questions } = await apply(FOLDERS, [some, tick(/npm|Go/), no]);

    assert.equal(questions[1].multiSelect, true);
    assert.match(questions[1].options[0].label, /^1\. npm \(1\.2 MiB\)$/);
    assert.doesNotMatch(questions[2].detail, /pip/);
    assert.deepEqual(present(), ["pip"]);
    assert.equal(items.find((item) => item.path.endsWith("pip")).result, "declined");
  });

  it("ticking nothing is a no", async () => {
    await apply(FOLDERS, [some, tick(/nothing/)]);

    assert.deepEqual(present(), APPS);
  });

  it("a typed reply beside the ticks is a no", async () => {
    const { session } = await chat.modelUses("clean_plan", { paths: FOLDERS });
    await chat.modelCalls("clean_apply", { session }, [some, tick(/npm/, "but not today")]);

    assert.deepEqual(present(), APPS);
  });

  it("a run ends by offering to free the caches, and then what has a consequence", async () => {
    const paths = ["~/.cache/pip", "~/code/shop/node_modules"];
    const { items, questions } = await apply(paths, [yes, yes, yes, yes]);

    assert.equal(questions[0].options.length, 2);
    assert.match(questions[3].question, /cannot be recovered/);
    assert.match(questions[3].detail, /~\/code\/shop\/node_modules/);
    assert.deepEqual(new Set(items.map((item) => item.result)), new Set(["purged"]));
  });

  describe("a long call", () => {
    /** Comparing these takes seconds, and they take no room. */
    async function addLargeCopies(gibibytes) {
      for (const name of ["Videos/a.mp4", "Videos/b.mp4"]) {
        fs.truncateSync(await machine.addFile(name, "frames"), gibibytes * 2 ** 30);
      }
      return { path: machine.at("Videos") };
    }

    it("shows its progress as a job, which is gone when the call ends", async () => {
      const input = await addLargeCopies(1);
      const shown = chat.untilJobs((jobs) => jobs[0]?.progress);
      const result = await chat.modelUses("clean_dupes", input);

      const [job] = await shown;
      assert.match(job.label, /Cleanup Mode: clean_dupes/);
      assert.match(job.progress, /Comparing|Measuring/);
      assert.match(result.text, /Videos\/a\.mp4[^]*Videos\/b\.mp4/);
      await chat.untilJobs((jobs) => jobs.length === 0);
      assert.doesNotMatch(JSON.stringify(chat.turn.request.messages), new RegExp(job.id));
    });

    it("is stopped by its job's button, and the chat goes on", async () => {
      const input = await addLargeCopies(200);
      const stopped = chat
        .untilJobs((jobs) => jobs.length > 0)
        .then(([job]) => chat.personStopsJob(job.id));

      assertStopped(await chat.modelCalls("clean_dupes", input), /The person stopped this call/);
      await stopped;
      await chat.modelUses("clean_status", {});
    });
  });
});
