// Asks `cleanup-mode judge --jsonl` for verdicts. It is a process of its own, so that a long scan
// never delays one.

/** @import { ToolCall } from "../dsh.js" */

import { languageOf } from "./language.js";
import { Sidecar } from "./sidecar.js";

/**
 * @typedef {object} Verdict
 * @property {string} verdict
 * @property {string} rule
 * @property {string} reason
 * @property {string} [instead]
 * @property {object} [confinedInput]
 *
 * @typedef {object} Ruling
 * @property {string} [objection] Why the call must not run.
 * @property {object} [confinedInput] The arguments with which a shell runs the same command behind
 *   the kernel's wall.
 */

export class Judge {
  /** @type {Sidecar | undefined} */
  #sidecar;

  /**
   * Throws when there is no verdict.
   *
   * @param {ToolCall} call
   * @param {string} cwd The chat's folder.
   * @returns {Promise<Ruling>}
   */
  async rule(call, cwd) {
    if (!this.#sidecar?.running) this.#sidecar = new Sidecar(["judge", "--jsonl"]);

    const { verdict, rule, reason, instead, confinedInput } = /** @type {Verdict} */ (
      await this.#sidecar.promptReply({
        cwd,
        lang: languageOf(call.agent),
        call: { host: "dsh", tool: call.name, input: call.arguments },
      })
    );
    if (verdict === "allow") return { confinedInput };
    return { objection: [`[${verdict}: ${rule}] ${reason}`, instead].filter(Boolean).join("\n") };
  }

  close() {
    this.#sidecar?.close();
  }
}
