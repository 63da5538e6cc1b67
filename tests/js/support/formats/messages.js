// Anthropic's Messages API, which Claude Code and DSH's built-in DeepSeek route speak.

import { randomUUID } from "node:crypto";

export const messagesFormat = {
  isTurn: (url, request) => request.stream && request.tools?.length > 0,

  callEvents(id, name, input) {
    const block = { type: "tool_use", id, name, input: {} };
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
    return eventsOf(block, delta, "tool_use");
  },

  textEvents(text) {
    return eventsOf({ type: "text", text: "" }, { type: "text_delta", text }, "end_turn");
  },

  resultOf({ messages }, id) {
    const blocks = messages.flatMap((message) => message.content);
    const { content, is_error: isError = false } = blocks.find((block) => block.tool_use_id === id);
    const text = Array.isArray(content) ? content.map((block) => block.text).join("\n") : content;
    return { isError, text };
  },
};

function eventsOf(block, delta, stopReason) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = `msg_${randomUUID()}`;
  const message = { id, role: "assistant", model: "scripted", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stopReason }, usage },
    { type: "message_stop" },
  ];
}
