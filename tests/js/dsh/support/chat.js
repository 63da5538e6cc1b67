// One chat, in which the test plays both the model and the person.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";

import { resultIn } from "../../support/results.js";

// What a person can do with a question.
export const yes = (question) => choose(question, /Yes/);
export const no = (question) => choose(question, /No/);
export const some = (question) => choose(question, /Only some/);
export const tick = (wording, custom) => (question) => {
  const selected = question.options
    .map(({ label }) => label)
    .filter((label) => wording.test(label));
  return reply(question, { selected, custom });
};
export const skip = (question) => reply(question, { selected: [] });
export const type = (custom) => (question) => reply(question, { selected: [], custom });
export const dismiss = () => ({
  kind: "rejected",
  error: { name: "UserQuestionError", code: "ASK_CANCELLED", message: "closed by the user" },
});

function choose(question, wording) {
  const { label } = question.options.find((option) => wording.test(option.label));
  return reply(question, { selected: [label] });
}

function reply({ id }, answer) {
  return { kind: "result", value: { answers: [{ id, ...answer }] } };
}

export class Chat {
  #page;
  #model;
  #sessionId;
  /** DSH's latest request, which the model has yet to answer. */
  turn;

  constructor({ page, model }, sessionId) {
    this.#page = page;
    this.#model = model;
    this.#sessionId = sessionId;
  }

  async personSays(text) {
    const next = this.#model.nextTurn(this.#sessionId);
    const content = [{ type: "text", text }];
    const request = { sessionId: this.#sessionId, requestId: randomUUID(), mode: "queue", content };
    await this.#page.call("session/prompt", { request });
    this.turn = await next;
  }

  /** As the permission menu does. */
  async personSetsPermission(mode) {
    const command = {
      agentId: this.#sessionId,
      line: `/permission ${mode}`,
      submittedAttachments: [],
    };
    await this.#page.call("commands/execute", command);
  }

  /** Watches the chat's list of jobs until `isEnough` accepts it, and returns that list. */
  async untilJobs(isEnough) {
    const request = { sessionId: this.#sessionId };
    for await (const { jobs } of this.#page.stream("job/list", { request })) {
      if (isEnough(jobs)) return jobs;
    }
  }

  personStopsJob(jobId) {
    return this.#page.call("job/kill", { request: { sessionId: this.#sessionId, jobId } });
  }

  /**
   * The model calls a tool, and the person meets its questions with `answers`, of which there must
   * be exactly enough. Returns what the model is told, and the questions.
   */
  async modelCalls(tool, input, answers = []) {
    const questions = [];
    const replies = [];
    const onQuestion = ({ agentId, eventId, request }) => {
      if (agentId !== this.#sessionId) return;
      const [question] = request.questions;
      const answer = answers[questions.length] ?? dismiss;
      questions.push(question);
      replies.push(this.#page.answer(eventId, answer(question)));
    };

    this.#page.on("waterfall", onQuestion);
    const next = this.#model.nextTurn(this.#sessionId);
    const callId = this.turn.call(tool, input);
    this.turn = await next;
    this.#page.off("waterfall", onQuestion);
    await Promise.all(replies);

    const result = { ...this.turn.resultOf(callId), questions };
    assert.equal(questions.length, answers.length, `questions in ${JSON.stringify(result)}`);
    return result;
  }

  /** For a `clean_*` tool that must succeed. Returns its result, and the questions. */
  async modelUses(tool, input, answers) {
    const { isError, text, questions } = await this.modelCalls(tool, input, answers);
    assert.equal(isError, false, text);
    return { ...resultIn(text), questions };
  }

  modelRuns(command) {
    return this.modelCalls("bash", { command, description: "A scripted command" });
  }

  /** The model calls a tool, and at its question the person presses Stop, which must remove it. */
  async modelCallsAndPersonStops(tool, input) {
    const asked = once(this.#page, "waterfall");
    this.turn.call(tool, input);
    const [question] = await asked;

    const withdrawn = once(this.#page, "cancel");
    const idle = this.#untilIdle(on(this.#page, "emit"));
    await this.#page.call("session/cancel", { request: { sessionId: this.#sessionId } });
    assert.equal((await withdrawn)[0].eventId, question.eventId);
    await idle;
  }

  async #untilIdle(news) {
    for await (const [{ event, args }] of news) {
      const [sessionId, running] = args;
      if (event === "api-session/status" && sessionId === this.#sessionId && !running) return;
    }
  }
}

export function assertRan({ isError, text }, output) {
  assert.equal(isError, false, text);
  assert.match(text, output);
}

export function assertStopped({ isError, text }, explanation) {
  assert.equal(isError, true, text);
  assert.match(text, explanation);
}
