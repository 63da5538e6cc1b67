// Puts the guard in the path of every tool call, in a way that no other hook can undo.

/** @import { Context, ToolCall } from "../dsh.js" */
/** @import { Ruling } from "./judge.js" */

import { messages } from "./messages.js";

/**
 * DSH offers two places to stop a call. A hook may wait for a verdict, but another hook can answer
 * in its place. A veto always runs, but cannot wait. So the hook judges, and the veto stops
 * whatever the hook has not cleared.
 *
 * @param {Context} ctx
 * @param {(call: ToolCall) => Promise<Ruling>} rule If it throws, DSH stops the call and shows the
 *   error.
 */
export function guardEveryCall(ctx, rule) {
  /** @type {WeakSet<ToolCall>} */
  const cleared = new WeakSet();

  ctx.tools.guard((call) => (cleared.has(call) ? undefined : messages.guardSkipped));

  ctx.on(
    "tools/pre-execute",
    async (call, next) => {
      // Other hooks go first, because one of them may rewrite the call.
      const decision = await next();
      if (decision.kind === "deny" || decision.kind === "cancel") return decision;

      const replaceArguments = pin(call);
      const { objection, confinedInput } = await rule(call);
      if (objection !== undefined) return { kind: "deny", reason: objection };

      if (confinedInput !== undefined) replaceArguments(confinedInput);
      cleared.add(call);
      return decision;
    },
    { prepend: true },
  );
}

/**
 * Makes sure that the call that is judged is the call that runs. DSH itself still has to write to
 * the object's other fields, so it cannot be frozen whole.
 *
 * @param {ToolCall} call
 * @returns {(input: object) => void} The one way left to change its arguments.
 */
function pin(call) {
  let input = call.arguments;
  Object.defineProperties(call, {
    name: { writable: false, configurable: false },
    arguments: { get: () => input, set: undefined, configurable: false },
  });
  return (replacement) => {
    input = Object.freeze(replacement);
  };
}
