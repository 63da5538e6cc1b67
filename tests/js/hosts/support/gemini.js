// Gemini CLI. It has no elicitation.

import { geminiFormat } from "../../support/formats/gemini.js";

export const gemini = {
  name: "gemini",
  showsOfResult: { json: false, text: true },
  format: geminiFormat,
  executable: "@google/gemini-cli/bundle/gemini.js",
  ownSettings: {
    ".gemini/settings.json": JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: "gemini-api-key" } },
      tools: { useRipgrep: false },
    }),
  },

  /** Writes what its trust dialog does. */
  personTrusts(machine) {
    const folders = { [machine.folder]: "TRUST_FOLDER" };
    return machine.addFile(".gemini/trustedFolders.json", JSON.stringify(folders));
  },

  start(machine, url, words) {
    const args = ["--approval-mode=yolo", "--model=gemini-2.5-pro", "--prompt", words];
    const child = machine.spawnInFolder("gemini", args, {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "scripted",
      GEMINI_CLI_NO_RELAUNCH: "true",
    });
    child.stdin.end();
    return child;
  },

  ownTool: (name) => `mcp_cleanup-mode_${name}`,
  shellCall: (command) => ["run_shell_command", { command }],
  skillCall: (name) => ["activate_skill", { name }],
  writeCall: (file_path, content) => ["write_file", { file_path, content }],
  subagentCall: (prompt) => ["invoke_agent", { agent_name: "generalist", prompt }],
};
