// `clean_shell`: DSH's shell executor under another name, for profiles that hide `bash` and `pwsh`.
// The guard and DSH's sandbox treat it like any other shell.

/** @import { Context, ShellResult, Tool } from "../dsh.js" */

import path from "node:path";

import { messages } from "./messages.js";
import { TEXT_OUTPUT } from "./output.js";

export const SHELL_TOOL = "clean_shell";

/**
 * @param {Context} ctx
 * @returns {Tool}
 */
export function shellTool(ctx) {
  return {
    name: SHELL_TOOL,
    description: "Run one read-only command in a fresh shell: bash, or PowerShell on Windows.",
    parameters: {
      type: "object",
      properties: {
        command: { type: "string", description: "The command. It may only read." },
        cwd: { type: "string", description: "Where to run it. By default the chat's folder." },
      },
      required: ["command"],
    },
    output: TEXT_OUTPUT,

    async execute(input, { agent, signal }) {
      const { command } = input;
      // DSH's own shells call it `workdir`, and a model carries that habit over.
      const workdir = input.cwd ?? input.workdir ?? ".";
      if (typeof command !== "string" || typeof workdir !== "string") {
        throw new Error(messages.badShellInput);
      }
      const cwd = await ctx.workingDirectory.ensure(agent, signal);
      const request = ctx.shell.resolve({
        command,
        workdir: folderAsJudged(cwd, workdir),
        sandboxPolicy: ctx.sandboxPolicy.resolve({ session: agent.session }),
        signal,
      });
      const running = await ctx.shell.execute(request);
      return describe(await running.result());
    },
  };
}

/**
 * The folder that the guard took `workdir` to mean.
 *
 * @param {string} cwd
 * @param {string} workdir
 */
function folderAsJudged(cwd, workdir) {
  // There `\Temp` counts as absolute, yet has to take its drive from the chat's folder.
  if (process.platform === "win32") return path.resolve(cwd, workdir);
  // Here `path.resolve` would fold `link/..` into another folder.
  return path.isAbsolute(workdir) ? workdir : `${cwd}/${workdir}`;
}

/**
 * Uses the markers of DSH's own shells, which models and the skills already know.
 *
 * @param {ShellResult} result
 */
function describe({ stdout, stderr, exitCode, signal, timedOut, sandbox }) {
  return [
    stdout.text.trimEnd(),
    stderr.text && `[stderr]\n${stderr.text.trimEnd()}`,
    (stdout.truncated || stderr.truncated) && "[output truncated]",
    sandbox?.denied && `[sandbox: file access denied under ${sandbox.mode} mode]`,
    timedOut && "[timed out]",
    signal ? `[killed by signal: ${signal}]` : `[exit code: ${exitCode}]`,
  ]
    .filter(Boolean)
    .join("\n");
}
