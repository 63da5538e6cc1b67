// Codex. `codex exec` declines every question.

import { once } from "node:events";
import fs from "node:fs";
import { createInterface } from "node:readline";

import { responsesFormat } from "../../support/formats/responses.js";

const CPU = { x64: "x86_64", arm64: "aarch64" }[process.arch];
const OWN_CONFIG = ".codex/config.toml";

export const codex = {
  name: "codex",
  showsOfResult: { json: true, text: false },
  format: responsesFormat,
  executable: `@openai/codex-linux-${process.arch}/vendor/${CPU}-unknown-linux-musl/bin/codex`,
  ownSettings: {
    [OWN_CONFIG]: `
      model_provider = "scripted"
      check_for_update_on_startup = false
      analytics.enabled = false
      feedback.enabled = false
      features = { apps = false, plugins = false, daemon_auto_start = false, daemon_updates = false }
      model_providers.scripted = { name = "scripted", base_url = "http://127.0.0.1" }
    `,
  },

  /** Writes what its trust dialog and `/hooks` do. The hook's key and hash are Codex's own. */
  async personTrusts(machine) {
    const add = (text) => fs.appendFileSync(machine.at(OWN_CONFIG), `\n${text}\n`);
    add(`[projects.${JSON.stringify(machine.folder)}]\ntrust_level = "trusted"`);
    const { key, currentHash } = await listedHook(machine);
    add(`[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`);
  },

  /** This one calls tools directly. */
  model: "gpt-5.5",

  /** The features to switch on, and the variables to set. */
  features: [],
  env: {},

  start(machine, url, words) {
    const args = [
      ...["exec", "--skip-git-repo-check", "--sandbox=danger-full-access", "--model", this.model],
      ...["-c", `model_providers.scripted.base_url="${url}"`],
      ...["-c", 'mcp_servers.cleanup-mode.default_tools_approval_mode="approve"'],
      ...this.features.flatMap((feature) => ["-c", `features.${feature}=true`]),
    ];
    const child = machine.spawnInFolder("codex", [...args, words], this.env);
    child.stdin.end();
    return child;
  },

  ownTool: (name) => ["mcp__cleanup_mode", name],
  shellCall: (command) => [codex.ownTool("clean_shell"), { command }],
  writeCall: (file, text) => [
    "apply_patch",
    `*** Begin Patch\n*** Add File: ${file}\n+${text}\n*** End Patch`,
  ],
  subagentCall: (message) => [["multi_agent_v1", "spawn_agent"], { message }],
};

async function listedHook(machine) {
  const server = machine.spawnInFolder("codex", ["app-server"]);
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "tests", version: "1" } } });
  send({ method: "initialized" });
  send({ id: 2, method: "hooks/list", params: { cwds: [machine.folder] } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    server.kill();
    await once(server, "exit");
    return result.data[0].hooks[0];
  }
  throw new Error("codex app-server ended without listing its hooks");
}
