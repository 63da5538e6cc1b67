// Puts the sidecar's questions to the person. The answer comes straight from DSH's own dialog, so
// nothing that the model says, or asks with its own tools, can stand in for it.

/** @import { Agent, Context, Question } from "../dsh.js" */
/** @import { Form, Tick } from "./form.js" */

import { messages } from "./messages.js";

export class Person {
  /**
   * What they typed instead of choosing. It counts as no, but the model should hear it.
   *
   * @type {string[]}
   */
  remarks = [];
  #ctx;
  #agent;

  /**
   * @param {Context} ctx
   * @param {Agent} agent
   */
  constructor(ctx, agent) {
    this.#ctx = ctx;
    this.#agent = agent;
  }

  /**
   * Returns the ticks that they said yes to, or nothing unless they said yes.
   *
   * @param {Form} form
   * @param {AbortSignal} signal
   * @returns {Promise<Tick[] | undefined>}
   */
  async answer({ text, ticks }, signal) {
    const [heading = "", ...lines] = text.split("\n");
    const details = lines.join("\n").replace(/^\n/, "");
    const labels = [messages.no, messages.yes, ...(ticks.length > 0 ? [messages.some] : [])];
    const question = {
      id: "confirm",
      header: messages.productName,
      question: heading,
      ...(details && { detail: codeBlock(details) }),
      options: labels.map((label) => ({ label })),
    };

    const [choice, ...others] = await this.#choices(question, signal);
    if (others.length > 0) return undefined;
    if (choice === messages.yes) return ticks;
    return choice === messages.some ? this.#pickAmong(ticks, question, signal) : undefined;
  }

  /**
   * Asks `whole` again, with a box for each tick. DSH cannot tick a box beforehand, so this is a
   * second step, and a yes to everything stays one click.
   *
   * @param {Tick[]} ticks
   * @param {Question} whole
   * @param {AbortSignal} signal
   */
  async #pickAmong(ticks, whole, signal) {
    if (ticks.length === 0) return undefined;
    // An answer names its boxes by their labels, so a number keeps equal ones apart.
    const labels = ticks.map((tick, index) => `${index + 1}. ${tick.label}`);
    const question = {
      ...whole,
      id: "ticks",
      detail: [whole.detail, messages.whichOnes].join("\n\n"),
      options: labels.map((label) => ({ label })),
      multiSelect: true,
    };

    const chosen = new Set(await this.#choices(question, signal));
    const ticked = ticks.filter((_, index) => chosen.has(labels[index] ?? ""));
    return ticked.length > 0 ? ticked : undefined;
  }

  /**
   * Returns the labels that they chose. Typing anything counts as choosing none.
   *
   * @param {Question} question
   * @param {AbortSignal} signal
   */
  async #choices(question, signal) {
    const request = { agent: this.#agent, signal, questions: [question] };
    const { answers } = await this.#ctx.userQuestions.ask(request);

    const answer = answers.find(({ id }) => id === question.id);
    if (answer?.custom) {
      this.remarks.push(answer.custom);
      return [];
    }
    return answer?.selected ?? [];
  }
}

/**
 * DSH renders details as Markdown, where a file's name could become a link or a picture, or hide
 * the lines after it. Inside a fence that is longer than any it contains, text is only text.
 *
 * @param {string} text
 */
function codeBlock(text) {
  let fence = "```";
  while (text.includes(fence)) fence += "`";
  return `${fence}text\n${text}\n${fence}`;
}
