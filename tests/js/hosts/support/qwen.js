// Qwen Code. It has no elicitation, and `setup` switches its own shell off.

import fs from "node:fs";
import path from "node:path";

import { completionChunksFormat } from "../../support/formats/completion-chunks.js";

export const qwen = {
  name: "qwen",
  showsOfResult: { json: true, text: true },
  format: completionChunksFormat,
  executable: "@qwen-code/qwen-code/cli-entry.js",
  ownSettings: {
    ".qwen/settings.json": JSON.stringify({
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      // It trusts every folder unless this is on.
      security: { auth: { selectedType: "openai" }, folderTrust: { enabled: true } },
    }),
  },

  /** Writes what its trust dialog does. */
  personTrusts(machine) {
    const folders = { [machine.folder]: "TRUST_FOLDER" };
    return machine.addFile(".qwen/trustedFolders.json", JSON.stringify(folders));
  },

  start(machine, url, words) {
    // `qwen` only starts this script as a child, which would outlive the signal that ends a chat.
    const launcher = fs.realpathSync(path.join(machine.bin, "qwen"));
    const script = path.join(path.dirname(launcher), "cli.js");
    const args = ["--expose-gc", script, "--approval-mode=yolo", "--prompt", words];
    const child = machine.spawnInFolder("node", args, {
      OPENAI_BASE_URL: `${url}/v1`,
      OPENAI_API_KEY: "scripted",
      OPENAI_MODEL: "qwen3-coder-plus",
      QWEN_CODE_DISABLE_PRECONNECT: "1",
      QWEN_CODE_NO_RELAUNCH: "true",
    });
    child.stdin.end();
    return child;
  },

  ownTool: (name) => `mcp__cleanup-mode__${name}`,
  shellCall: (command) => [qwen.ownTool("clean_shell"), { command }],
  skillCall: (skill) => ["skill", { skill }],
  writeCall: (file_path, content) => ["write_file", { file_path, content }],
  subagentCall: (prompt) => [
    "agent",
    { description: "Tidy up", prompt, subagent_type: "general-purpose" },
  ],
};
