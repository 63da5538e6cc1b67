// Offers the sidecar's tools to the model.

/** @import { Agent, Context, ToolCall } from "../dsh.js" */
/** @import { CallOptions } from "./mcp.js" */

import { languageOf } from "./language.js";
import { McpClient } from "./mcp.js";
import { messages } from "./messages.js";
import { TEXT_OUTPUT } from "./output.js";
import { Person } from "./person.js";
import { Progress } from "./progress.js";
import { SHELL_TOOL } from "./shell.js";

/** This tool moves a person's files too, though it is not annotated as destructive. */
const RESTORE_TOOL = "clean_restore";

export class SidecarTools {
  #ctx;
  /** @type {Promise<void> | undefined} */
  #registration;
  /**
   * A sidecar for each chat, so that a question can only appear in the chat that caused it. Within
   * a chat, DSH runs these tools one at a time.
   *
   * @type {Map<Agent, McpClient>}
   */
  #clients = new Map();

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx;
    ctx.on("agent/disposed", ({ agent }) => {
      this.#clients.get(agent)?.close();
      this.#clients.delete(agent);
    });
  }

  /** Registers whatever tools the sidecar lists. Once that has worked, it does nothing. */
  register() {
    this.#registration ??= this.#registerListed().catch((error) => {
      this.#registration = undefined;
      throw error;
    });
    return this.#registration;
  }

  close() {
    for (const client of this.#clients.values()) client.close();
  }

  async #registerListed() {
    const client = await McpClient.connect();
    const listed = await client.listTools().finally(() => client.close());
    // The plugin has its own, which also runs inside DSH's sandbox.
    const offered = listed.filter((tool) => tool.name !== SHELL_TOOL);
    for (const { name, description, inputSchema, annotations } of offered) {
      const movesFiles = annotations.destructiveHint || name === RESTORE_TOOL;
      this.#ctx.tools.register({
        name,
        description,
        parameters: inputSchema,
        output: TEXT_OUTPUT,
        execute: async (input, call) => {
          if (movesFiles) this.#requireFullAccess(call);
          return this.#execute(input, call);
        },
      });
    }
  }

  /**
   * The sidecar runs outside DSH's sandbox, so the sandbox cannot stop it by itself.
   *
   * @param {ToolCall} call
   */
  #requireFullAccess({ name, agent }) {
    const { mode } = this.#ctx.sandboxPolicy.resolve({ session: agent.session });
    if (mode !== "danger-full-access") throw new Error(messages.needsFullAccess(name, mode));
  }

  /**
   * @param {Record<string, unknown>} input
   * @param {ToolCall} call
   */
  async #execute(input, call) {
    const { name, agent, signal } = call;
    const person = new Person(this.#ctx, agent);
    const progress = new Progress(this.#ctx, call);
    /** @type {CallOptions} */
    const options = {
      signal: progress.signal,
      onProgress: (line) => progress.show(line),
      ask: async (form, ended) => {
        // Nothing is under way while a question is open.
        await progress.hide();
        return person.answer(form, ended);
      },
    };
    const client = await this.#clientFor(agent, signal);
    const result = await client
      .callTool(name, { lang: languageOf(agent), ...input }, options)
      .finally(() => progress.hide());

    const text = [
      ...result.content.map((block) => block.text),
      ...person.remarks.map(messages.typedInstead),
    ].join("\n");
    if (result.isError) throw new Error(text);
    return text;
  }

  /**
   * @param {Agent} agent
   * @param {AbortSignal} signal
   */
  async #clientFor(agent, signal) {
    let client = this.#clients.get(agent);
    if (!client?.running) {
      client = await McpClient.connect(await this.#ctx.workingDirectory.ensure(agent, signal));
      this.#clients.set(agent, client);
    }
    return client;
  }
}
