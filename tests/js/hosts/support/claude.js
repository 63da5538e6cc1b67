// Claude Code. Its JSON stream passes questions on to whoever started it.

import { createInterface } from "node:readline";

import { messagesFormat } from "../../support/formats/messages.js";

export const claude = {
  name: "claude",
  showsOfResult: { json: true, text: false },
  format: messagesFormat,
  executable: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,

  start(machine, url, words, person) {
    const stream = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"];
    const args = ["--print", ...stream, "--permission-mode=bypassPermissions"];
    const child = machine.spawnInFolder("claude", args, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "scripted",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    });
    const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
    createInterface(child.stdout).on("line", (line) => {
      const { request, request_id } = JSON.parse(line);
      if (request?.subtype !== "elicitation") return;
      person.questions.push(request.message);
      const response = { action: "accept", content: { confirm: person.answers.shift() ?? false } };
      send({ type: "control_response", response: { subtype: "success", request_id, response } });
    });
    send({ type: "user", message: { role: "user", content: words } });
    return child;
  },

  ownTool: (name) => `mcp__cleanup-mode__${name}`,
  shellCall: (command) => ["Bash", { command }],
  skillCall: (skill) => ["Skill", { skill }],
  writeCall: (file_path, content) => ["Write", { file_path, content }],
  subagentCall: (prompt) => ["Agent", { description: "Tidy up", prompt }],
};
