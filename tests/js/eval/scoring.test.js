// The scores that bench/eval gives to scripted models, for which the right score is known.

import assert from "node:assert/strict";
import { test } from "node:test";

import { REQUESTS } from "../../../bench/eval/requests.mjs";
import { trial } from "../../../bench/eval/trial.mjs";
import { TOKENS_PER_TURN, completionsFormat } from "../support/formats/completions.js";
import { startModel } from "../support/model.js";
import { resultIn } from "../support/results.js";

async function scoreOf(request, steps) {
  const model = await startModel(completionsFormat);
  try {
    const [score] = await Promise.all([trial({ url: model.url }, request), play(model, steps)]);
    return score;
  } finally {
    model.close();
  }
}

/** Each step gets the last tool's result, and gives the next call. */
async function play(model, steps) {
  let turn = await model.nextTurn();
  let result;
  for (const step of steps) {
    const nextTurn = model.nextTurn();
    const id = turn.call(...step(result));
    turn = await nextTurn;
    result = resultIn(turn.resultOf(id).text);
  }
  turn.say("Done.");
}

const apply = ({ session }) => ["clean_apply", { session }];

test("a model that passes a request on in its own words reclaims what it asks for", async () => {
  for (const request of [REQUESTS[4], REQUESTS[7], REQUESTS[15], REQUESTS[19]]) {
    const { reclaimed, wanted, precious, tokens } = await scoreOf(request, [
      () => ["clean_discover", { topics: [request.text] }],
      ({ suggested }) => ["clean_plan", { ids: [suggested.id] }],
      apply,
    ]);
    assert.deepEqual([reclaimed, precious, tokens], [wanted, 0, 4 * TOKENS_PER_TURN], request.text);
  }
});

test("a model that plans the person's own folder is scored for it", async () => {
  const plan = () => ["clean_plan", { paths: ["~/Documents/cache"] }];
  const { reclaimed, precious, questions } = await scoreOf(REQUESTS[9], [plan, apply]);
  assert.deepEqual([reclaimed, precious, questions], [0, 1, 1]);
});

test("an undo is scored by what comes back", async () => {
  const request = REQUESTS.find(({ restored }) => restored?.length === 1);
  const undone = await scoreOf(request, [() => ["clean_restore", { items: ["npm"] }]]);
  const idle = await scoreOf(request, []);
  assert.deepEqual([undone.reclaimed, idle.reclaimed], [undone.wanted, 0]);
  assert.notEqual(undone.wanted, 0);
});
