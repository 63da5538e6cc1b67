// The DSH face of Cleanup Mode. It decides nothing: verdicts, tools and the wording of questions
// all come from the `cleanup-mode` program, which runs beside DSH as a sidecar.

/** @import { Context } from "../dsh.js" */

import { guardEveryCall } from "./guard.js";
import { Judge } from "./judge.js";
import { shellTool } from "./shell.js";
import { SidecarTools } from "./tools.js";

export const name = "cleanup-mode";
export const inject = ["tools", "shell", "sandboxPolicy", "userQuestions", "workingDirectory"];

/** @param {Context} ctx */
export async function apply(ctx) {
  const judge = new Judge();
  const tools = new SidecarTools(ctx);
  ctx.effect(() => () => {
    judge.close();
    tools.close();
  });

  guardEveryCall(ctx, async (call) => {
    // If the program was missing at start-up, its tools appear once it has been mended.
    await tools.register();
    return judge.rule(call, await ctx.workingDirectory.ensure(call.agent, call.signal));
  });
  ctx.tools.register(shellTool(ctx));

  // The preset loads without its sidecar, so that the chat can say how to mend it.
  await tools.register().catch((error) => ctx.logger.warn(String(error)));

  // The preset's shell and file tools wait for this: see cordis.patch.yml.
  ctx.provide("cleanupGuard", true);
}
