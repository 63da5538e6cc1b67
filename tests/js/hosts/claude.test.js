import assert from "node:assert/strict";

import { claude } from "./support/claude.js";
import { describeCleanup } from "./support/cleanup.js";

describeCleanup(claude, async ({ chat, session }) => {
  chat.person.answers = [true, false];
  await chat.modelUses("clean_apply", { session });

  assert.match(chat.person.questions[0], /pip/);
  assert.match(chat.person.questions[1], /cannot be recovered/);
});
