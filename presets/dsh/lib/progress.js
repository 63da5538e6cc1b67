// Shows how far a long call has got. A DSH tool call has no progress of its own, but a job has: a
// line in the chat's list of jobs, with a button that stops it.

/** @import { Context, JobHandle, JobOutcome, Jobs, ToolCall } from "../dsh.js" */

import { messages } from "./messages.js";

/** DSH records a job's end within a moment. This only bounds the wait for it. */
const SETTLING_MS = 5000;

export class Progress {
  #ctx;
  #call;
  #stopped = new AbortController();
  /** @type {{ jobs: Jobs, handle: JobHandle, finish(outcome: JobOutcome): void } | undefined} */
  #job;
  #isUnavailable = false;

  /**
   * @param {Context} ctx
   * @param {ToolCall} call
   */
  constructor(ctx, call) {
    this.#ctx = ctx;
    this.#call = call;
  }

  /** Aborts when the person stops the chat, or this call's job. */
  get signal() {
    return AbortSignal.any([this.#call.signal, this.#stopped.signal]);
  }

  /**
   * The job starts with the first line, so a quick call never has one.
   *
   * @param {string} line
   */
  show(line) {
    if (this.#isUnavailable) return;
    try {
      if (!this.#job) this.#start();
      this.#job?.handle.updateProgress(line);
    } catch (error) {
      // The cleanup matters more than its progress, so it goes on without.
      this.#isUnavailable = true;
      this.#ctx.logger.warn(String(error));
    }
  }

  /** Takes the job off the list. A later line starts another. */
  async hide() {
    if (!this.#job) return;
    const { jobs, handle, finish } = this.#job;
    this.#job = undefined;

    const chat = this.#call.agent.id;
    // DSH tells the model about the end of a job that nobody is waiting for.
    const settled = jobs.wait(handle.id, SETTLING_MS, chat);
    finish({ status: this.#stopped.signal.aborted ? "killed" : "completed" });
    try {
      await settled;
      jobs.remove(handle.id, chat);
    } catch (error) {
      this.#ctx.logger.warn(String(error));
    }
  }

  #start() {
    // The service is not injected, so that the preset also loads in a profile that has no jobs.
    const jobs = this.#ctx.get("jobs");
    if (!jobs) return;

    // DSH starts a job only where something can stop it, which `cancel` does here. The controller
    // is detached again, so that no other tool of the preset can start one.
    const detach = jobs.attachController("cleanup-mode");
    try {
      jobs.start({
        kind: "cleanup",
        label: `${messages.productName}: ${this.#call.name}`,
        owner: this.#call.agent.id,
        run: (handle) => ({
          cancel: () => this.#stopped.abort(new Error(messages.stoppedByPerson)),
          done: new Promise((finish) => (this.#job = { jobs, handle, finish })),
        }),
      });
    } finally {
      detach();
    }
  }
}
