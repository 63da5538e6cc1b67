// OpenAI's Chat Completions API without streaming, which bench/eval speaks.

export const TOKENS_PER_TURN = 10;

export const completionsFormat = {
  isWhole: true,
  isTurn: (url) => url.endsWith("/chat/completions"),

  callEvents(id, name, input) {
    const call = { id, function: { name, arguments: JSON.stringify(input) } };
    return replyOf({ content: null, tool_calls: [call] });
  },

  textEvents: (content) => replyOf({ content }),

  resultOf({ messages }, id) {
    return { text: messages.find((message) => message.tool_call_id === id).content };
  },
};

function replyOf(message) {
  return [{ choices: [{ message }], usage: { total_tokens: TOKENS_PER_TURN } }];
}
