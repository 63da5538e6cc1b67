// Everyday sentences reach the right result in a real DSH, in at most four calls each.
// The tests share one home, and run in order.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, before, describe, it } from "node:test";

import { no, yes } from "./support/chat.js";
import { Dsh } from "./support/dsh.js";
import { DshMachine } from "./support/dsh-machine.js";

const CHAT = "Documents/xwechat_files/wxid_a/msg/video";
const OLD = {
  npm: ".npm/_cacache/a",
  pip: ".cache/pip/http-v2/a",
  model: ".cache/huggingface/hub/models--google--bert-base/blobs/a",
  talk: "Downloads/talk.mp4",
  clip: "Downloads/clip.mp4",
  blog: "code/blog/node_modules/a/index.js",
  blogManifest: "code/blog/package.json",
  shop: "code/shop/node_modules/a/index.js",
  oldChat: `${CHAT}/2025-01/a.mp4`,
};
const NEW = {
  film: "Downloads/film.mp4",
  shopManifest: "code/shop/package.json",
  newChat: `${CHAT}/2026-12/b.mp4`,
};
const FILES = { ...OLD, ...NEW };

describe("in DSH", () => {
  let machine, dsh;

  before(async () => {
    machine = await DshMachine.create();
    for (const name of Object.values(FILES)) machine.writeFiles({ [name]: name });
    for (const name of [OLD.talk, NEW.film]) fs.truncateSync(machine.at(name), 300 * 2 ** 20);
    const longAgo = new Date(Date.now() - 400 * 86_400_000);
    for (const name of Object.values(OLD)) fs.utimesSync(machine.at(name), longAgo, longAgo);
    await machine.handOver();
    dsh = await Dsh.start(machine);
  });

  after(async () => {
    await dsh?.stop();
    await machine?.remove();
  });

  const present = () => Object.keys(FILES).filter((key) => fs.existsSync(machine.at(FILES[key])));

  /** Passes `sentence` on, and makes the call that the result names as the next step. */
  async function follow(chat, sentence, answers) {
    const { text } = await chat.modelUses("clean_discover", { topics: [sentence] });
    const [, tool, input] = text.match(/(clean_\w+)[^{\n]*(\{".*\})/);
    return chat.modelUses(tool, JSON.parse(input), answers);
  }

  /** Takes `sentence` through three calls, and returns the files that went. */
  async function clean(sentence, answers) {
    const earlier = present();
    const chat = await dsh.chat(sentence);
    const { session } = await follow(chat, sentence);
    const { questions } = await chat.modelUses("clean_apply", { session }, answers);
    assert.equal(questions.length, answers.length);
    return earlier.filter((key) => !present().includes(key));
  }

  it("清理缓存，模型我还要用", async ({ name }) => {
    assert.deepEqual(await clean(name, [yes, no]), ["npm", "pip"]);
  });

  it("Videos over 200 MB in Downloads, older than six months", async ({ name }) => {
    assert.deepEqual(await clean(name, [yes]), ["talk"]);
  });

  it("清理 ~/code 里三个月没动过的项目", async ({ name }) => {
    assert.deepEqual(await clean(name, [yes, no]), ["blog"]);
  });

  it("微信半年前的视频", async ({ name }) => {
    assert.deepEqual(await clean(name, [yes]), ["oldChat"]);
  });

  it("undo only npm", async ({ name }) => {
    await follow(await dsh.chat(name), name, [yes]);

    assert.ok(present().includes("npm"));
    assert.ok(!present().includes("pip"));
  });

  it("清空回收站", async ({ name }) => {
    assert.deepEqual(await clean(name, [yes, yes]), []);
    assert.equal(machine.contentsOf(".local/share/Trash/files").size, 0);
  });
});
