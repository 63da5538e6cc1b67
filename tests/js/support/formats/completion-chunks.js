// OpenAI's Chat Completions API with streaming, which Qwen Code speaks.

import { randomUUID } from "node:crypto";

export const completionChunksFormat = {
  isTurn: (url, request) => request.stream && request.tools?.length > 0,

  callEvents(id, name, input) {
    const call = { name, arguments: JSON.stringify(input) };
    const delta = { tool_calls: [{ index: 0, id, type: "function", function: call }] };
    const reply = { id: randomUUID(), object: "chat.completion.chunk", model: "scripted" };
    return [
      { ...reply, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { ...reply, choices: [{ index: 0, delta: {}, finish_reason: "tool_calls" }] },
    ];
  },

  resultOf({ messages }, id) {
    const { content } = messages.find((message) => message.tool_call_id === id);
    return { text: Array.isArray(content) ? content.map((part) => part.text).join("\n") : content };
  },
};
