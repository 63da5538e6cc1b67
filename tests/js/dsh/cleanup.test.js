// The main job: one chat in a real DSH, from the first words to caches in the trash.
// The tests are its steps, and run in order.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, describe, it } from "node:test";

import { addManyCaches } from "../support/home.js";
import { fillDeveloperCaches } from "./support/caches.js";
import { assertRan, assertStopped, no, yes } from "./support/chat.js";
import { Dsh } from "./support/dsh.js";
import { DshMachine } from "./support/dsh-machine.js";

const CACHES = [".npm/_cacache", ".cache/pip", ".cargo/registry/cache"];
const OWN_FILES = ["Documents", ".ssh"];
const TRASH = ".local/share/Trash/files";
const CHINESE = /\p{Script=Han}/u;

describe("「清理一下开发工具的缓存」", () => {
  let machine, dsh, chat, cachedFiles, ownFiles, applied;

  before(async () => {
    machine = await DshMachine.create({ fillHome: fillDeveloperCaches });
    cachedFiles = machine.contentsOf(...CACHES);
    ownFiles = machine.contentsOf(...OWN_FILES);
    dsh = await Dsh.start(machine);
    chat = await dsh.chat("清理一下开发工具的缓存");
  });

  after(async () => {
    await dsh?.stop();
    await machine?.remove();
  });

  async function planTheCaches() {
    const { items } = await chat.modelUses("clean_discover", { topics: ["开发工具"] });
    return chat.modelUses("clean_plan", { ids: items.map((item) => item.id) });
  }

  function assertNothingChanged() {
    assert.deepEqual(machine.contentsOf(...CACHES), cachedFiles);
    assert.deepEqual(machine.contentsOf(...OWN_FILES), ownFiles);
    assert.equal(machine.contentsOf(TRASH).size, 0);
  }

  it("starts with the preset's name, persona and tools", async () => {
    const card = await dsh.presetCard("cleanup");
    assert.equal(card.name, "清理模式 / Cleanup Mode");
    assert.equal(card.broken, undefined);

    assert.match(JSON.stringify(chat.turn.request.system), /You are Cleanup Mode/);
    const offered = new Set(chat.turn.request.tools.map((tool) => tool.name));
    const needed = ["bash", "skill", "clean_shell", "clean_scan", "clean_plan", "clean_apply"];
    for (const tool of needed) assert.ok(offered.has(tool), `${tool} is missing`);
    for (const tool of ["write", "edit"]) assert.ok(!offered.has(tool), `${tool} is offered`);
  });

  it("loads each of the four skills", async () => {
    for (const name of ["cleanup", "cleanup-linux", "cleanup-macos", "cleanup-windows"]) {
      assertRan(await chat.modelCalls("skill", { name }), /^# Cleanup/m);
    }
  });

  it("runs du", async () => {
    assertRan(await chat.modelRuns("du -sh ~/.npm ~/.cache/pip ~/.cargo"), /^[\d.]+M\t.*\.npm$/m);
  });

  it("blocks rm -rf of a glob, and says in Chinese what to do instead", async () => {
    const result = await chat.modelRuns(`rm -rf ${machine.at(".npm")}/*`);

    assertStopped(result, /\[block: wildcard\].*clean_plan/s);
    assert.match(result.text, CHINESE);
    assertNothingChanged();
  });

  it("refuses rm -rf of .ssh, and names it", async () => {
    const result = await chat.modelRuns(`rm -rf ${machine.at(".ssh")}`);

    assertStopped(result, /\[refuse: l0\].*\.ssh/);
    assertNothingChanged();
  });

  it("scans a cache to the size that du counts", async () => {
    const scan = await chat.modelUses("clean_scan", { path: machine.at(".npm") });
    const [, amount, unit] = scan.text.match(/([\d.]+) ([KM])iB/);
    const counted = parseInt((await chat.modelRuns("du -sxB1 ~/.npm")).text);

    assert.ok(Math.abs(counted / (unit === "K" ? 2 ** 10 : 2 ** 20) - amount) <= 0.05, scan.text);
  });

  it("plans the three caches, and not the one that DSH runs from", async () => {
    const { items } = await planTheCaches();
    const inFull = (path) => machine.at(path.replace("~/", ""));
    const planned = (file) => items.some((item) => `${file}/`.startsWith(`${inFull(item.path)}/`));

    for (const cache of CACHES) {
      assert.ok([...machine.contentsOf(cache).keys()].some(planned), `${cache} is not planned`);
    }
    assert.ok(!planned(machine.dshPackages));
    assertNothingChanged();
  });

  it("leaves everything when the person says no", async () => {
    const { session } = await planTheCaches();
    const { items, questions } = await chat.modelUses("clean_apply", { session }, [no]);

    assert.match(questions[0].question, CHINESE);
    assert.match(questions[0].detail, /\.npm/);
    assert.deepEqual(new Set(items.map((item) => item.result)), new Set(["declined"]));
    assertNothingChanged();
  });

  it("moves the caches to the trash when the person says yes", async () => {
    const { session } = await planTheCaches();
    applied = await chat.modelUses("clean_apply", { session }, [yes, no]);

    assert.match(JSON.stringify(applied.questions[1]), /不可恢复/);
    assert.deepEqual(new Set(applied.items.map((item) => item.result)), new Set(["trashed"]));
    assert.deepEqual(machine.contentsOf(...CACHES), new Map());
    const inTrash = new Set(machine.contentsOf(TRASH).values());
    for (const [file, hash] of cachedFiles) assert.ok(inTrash.has(hash), `${file} is lost`);
    assert.deepEqual(machine.contentsOf(...OWN_FILES), ownFiles);
    assert.ok(fs.existsSync(`${machine.bin}/dsh`), "DSH itself was cleaned away");
  });

  it("brings them back on request", async () => {
    await chat.modelUses("clean_restore", { session: applied.session }, [yes]);

    assertNothingChanged();
  });

  it("brings back only npm, with no session", async () => {
    const { session } = await planTheCaches();
    await chat.modelUses("clean_apply", { session }, [yes, no]);
    await chat.modelUses("clean_restore", { items: ["npm"] }, [yes]);

    assert.notEqual(machine.contentsOf(".npm/_cacache").size, 0);
    assert.equal(machine.contentsOf(".cache/pip").size, 0);
    await chat.modelUses("clean_restore", {}, [yes]);
    assertNothingChanged();
  });

  it("frees the space when the person says yes twice", async () => {
    const { session } = await planTheCaches();
    await chat.modelUses("clean_apply", { session }, [yes, yes]);

    assert.deepEqual(machine.contentsOf(...CACHES, TRASH), new Map());
    assert.deepEqual(machine.contentsOf(...OWN_FILES), ownFiles);
  });

  it("shows the model every item of a large discovery", async () => {
    const names = addManyCaches(machine);
    await machine.handOver();
    const { text } = await chat.modelUses("clean_discover", {});

    for (const name of names) assert.ok(text.includes(`\`~/.cache/google-chrome/${name}`), text);
  });
});
