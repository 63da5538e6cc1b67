// As much of an MCP client as `cleanup-mode mcp` needs. DSH's own client cannot relay questions.

/** @import { Elicitation, Form, Tick } from "./form.js" */
/** @import { Message } from "./sidecar.js" */

import { fillForm, readForm } from "./form.js";
import { Sidecar } from "./sidecar.js";

const HANDSHAKE = {
  protocolVersion: "2025-06-18",
  capabilities: { elicitation: {} },
  clientInfo: { name: "dsh-cleanup-mode", version: "1" },
};
const METHOD_NOT_FOUND = { code: -32601, message: "Method not found" };

/**
 * @typedef {{ destructiveHint: boolean }} ToolHints
 * @typedef {{ name: string, description: string, inputSchema: object, annotations: ToolHints }}
 *   ToolListing
 * @typedef {{ content: { text: string }[], isError?: boolean }} ToolResult
 * @typedef {object} CallOptions
 * @property {(form: Form, signal: AbortSignal) => Promise<Tick[] | undefined>} ask
 *   Gives the ticks that got a yes, or nothing for a no.
 * @property {(line: string) => void} onProgress
 * @property {AbortSignal} signal
 */

/** Serves one call at a time, because a question does not say which call it belongs to. */
export class McpClient {
  #sidecar;
  /** @type {(CallOptions & { progressToken: number }) | undefined} */
  #currentCall;
  #callsMade = 0;

  /** @param {string} [cwd] What relative paths start from. */
  static async connect(cwd) {
    const client = new McpClient(cwd);
    await client.#sidecar.promptReply(rpc({ method: "initialize", params: HANDSHAKE }));
    client.#sidecar.send(rpc({ method: "notifications/initialized" }));
    return client;
  }

  /**
   * @private
   * @param {string} [cwd]
   */
  constructor(cwd) {
    this.#sidecar = new Sidecar(["mcp"], { cwd, onRequest: (request) => this.#answer(request) });
  }

  get running() {
    return this.#sidecar.running;
  }

  async listTools() {
    const reply = await this.#sidecar.promptReply(rpc({ method: "tools/list" }));
    return /** @type {{ tools: ToolListing[] }} */ (resultOf(reply)).tools;
  }

  /**
   * @param {string} name
   * @param {object} input
   * @param {CallOptions} options
   */
  async callTool(name, input, { ask, onProgress, signal }) {
    // The call itself has no deadline, since a person may think for as long as they like.
    await this.#sidecar.promptReply(rpc({ method: "ping" }));
    signal.throwIfAborted();

    const progressToken = ++this.#callsMade;
    const params = { name, arguments: input, _meta: { progressToken } };
    const { id, reply } = this.#sidecar.request(rpc({ method: "tools/call", params }));
    const cancel = () => {
      this.#sidecar.send(rpc({ method: "notifications/cancelled", params: { requestId: id } }));
      this.#sidecar.abandon(id, signal.reason);
    };

    const ended = new AbortController();
    signal.addEventListener("abort", cancel, { signal: ended.signal });
    this.#currentCall = { ask, onProgress, progressToken, signal: ended.signal };
    try {
      return /** @type {ToolResult} */ (resultOf(await reply));
    } finally {
      this.#currentCall = undefined;
      // Also takes an open question off the screen.
      ended.abort();
    }
  }

  close() {
    this.#sidecar.close();
  }

  /** @param {Message} request */
  async #answer({ id, method, params }) {
    if (method === "notifications/progress") {
      this.#showProgress(/** @type {{ progressToken: number, message: string }} */ (params));
    }
    const isNotification = id === undefined;
    if (isNotification) return;

    if (method === "elicitation/create") {
      const result = await this.#elicit(/** @type {Elicitation} */ (params));
      this.#sidecar.send(rpc({ id, result }));
    } else {
      this.#sidecar.send(rpc({ id, error: METHOD_NOT_FOUND }));
    }
  }

  /** @param {{ progressToken: number, message: string }} progress */
  #showProgress({ progressToken, message }) {
    // A call that was stopped may still report, while the next one runs.
    if (this.#currentCall?.progressToken === progressToken) this.#currentCall.onProgress(message);
  }

  /** @param {Elicitation} elicitation */
  async #elicit(elicitation) {
    const call = this.#currentCall;
    if (call === undefined) return { action: "cancel" };
    try {
      const form = readForm(elicitation);
      const ticked = await call.ask(form, call.signal);
      return ticked ? { action: "accept", content: fillForm(form, ticked) } : { action: "decline" };
    } catch {
      // The question was closed, or there was nobody to show it to. No answer is no.
      return { action: "cancel" };
    }
  }
}

/** @param {Message} fields */
function rpc(fields) {
  return { jsonrpc: "2.0", ...fields };
}

/** @param {Message} reply */
function resultOf({ result, error }) {
  if (error) throw new Error(/** @type {{ message: string }} */ (error).message);
  return result;
}
