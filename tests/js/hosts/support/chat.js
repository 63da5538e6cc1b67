// One headless chat in a real host, in which the test plays the model.

import { once } from "node:events";

import { startModel } from "../../support/model.js";
import { resultIn } from "../../support/results.js";

export class Chat {
  #host;
  #model;
  #process;
  /** Resolves to all that the host printed, once it has ended. */
  #ended;
  #turn;
  /** What the person was asked, and what they will answer, where the host passes questions on. */
  person = { questions: [], answers: [] };

  /** The host's own prompts and sandbox are off, so whatever is stopped, the guard stopped. */
  static async start(host, machine, words) {
    const chat = new Chat();
    chat.#host = host;
    chat.#model = await startModel(host.format);
    const firstTurn = chat.#model.nextTurn();

    chat.#process = host.start(machine, chat.#model.url, words, chat.person);
    let output = "";
    for (const stream of [chat.#process.stdout, chat.#process.stderr]) {
      stream.on("data", (chunk) => (output += chunk));
    }
    chat.#ended = once(chat.#process, "close").then(() => output);
    await chat.#waitFor(firstTurn);
    return chat;
  }

  /** The host's latest request, which the model has yet to answer. */
  get request() {
    return this.#turn.request;
  }

  /** Returns what the model is told. */
  async modelCalls(tool, input) {
    const nextTurn = this.#model.nextTurn();
    const id = this.#turn.call(tool, input);
    await this.#waitFor(nextTurn);
    return this.#turn.resultOf(id).text;
  }

  modelRuns(command) {
    return this.modelCalls(...this.#host.shellCall(command));
  }

  /** For a `clean_*` tool that must succeed. */
  async modelUses(tool, input) {
    const told = await this.modelCalls(this.#host.ownTool(tool), input);
    return resultIn(told);
  }

  async stop() {
    this.#process.kill();
    this.#model.close();
    await this.#ended;
  }

  async #waitFor(nextTurn) {
    const turn = await Promise.race([nextTurn, this.#ended.then(() => null)]);
    if (!turn) {
      this.#model.close();
      throw new Error(`${this.#host.name} ended:\n${await this.#ended}`);
    }
    this.#turn = turn;
  }
}
