// What the server adds to a result, or leaves out of it, for a model's sake.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { connect } from "../support/client.js";
import { CACHE, onMachine } from "../support/scene.js";

async function served(machine, t, agrees) {
  const { client, call } = await connect(machine.confined("cleanup-mode", "mcp"), agrees);
  t.after(() => client.close());
  return call;
}

const callIn = ({ next }) => [next.match(/clean_\w+/)[0], JSON.parse(next.match(/\{.*\}/)[0])];

test(
  "following `next` leads to the question, in the language of the first call",
  onMachine(async (machine, t) => {
    const questions = [];
    const call = await served(machine, t, (question) => questions.push(question) === 1);
    const found = await call("clean_discover", { lang: "zh" });
    const planned = await call(...callIn(found));
    assert.ok(fs.existsSync(machine.at(CACHE)));

    const report = await call(...callIn(planned));
    assert.match(questions[0], /回收站/);
    assert.equal(report.items[0].result, "trashed");
    assert.match(report.next, /已经结束/);
  }),
);

test(
  "a run that still waits for the person is not called over",
  onMachine(async (machine, t) => {
    const call = await served(machine, t);
    const { session } = await call("clean_plan", { paths: [machine.at(CACHE)] });
    const { state, next } = await call("clean_apply", { session });
    assert.deepEqual([state, next], ["planned", undefined]);
  }),
);

test(
  "`next` offers no call where nothing was found or planned, or deleting was forbidden",
  onMachine(async (machine, t) => {
    const call = await served(machine, t);
    assert.equal((await call("clean_discover", { topics: ["npm"] })).next, undefined);
    assert.match((await call("clean_plan", { paths: ["~"] })).next, /nothing to apply/);

    const looked = await call("clean_discover", { topics: ["List caches, don't remove anything"] });
    assert.equal(looked.suggested.items, 1);
    assert.match(looked.next, /plan nothing until they ask/);
  }),
);

test(
  "a long list of absent apps is cut, and its rest is one call away",
  onMachine(async (machine, t) => {
    const call = await served(machine, t);
    const { coverage, more } = await call("clean_discover", { topics: ["dev"] });
    const { cursor, omitted } = more.find(({ list }) => list === "coverage/unavailable");
    const { items } = await call("clean_more", { cursor });

    assert.equal(coverage.unavailable.length, 5);
    assert.equal(new Set([...coverage.unavailable, ...items]).size, 5 + omitted);
  }),
);
