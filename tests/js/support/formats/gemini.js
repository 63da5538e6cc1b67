// The Gemini API, which Gemini CLI speaks.

export const geminiFormat = {
  isTurn: (url) => url.includes(":streamGenerateContent"),

  callEvents(id, name, input) {
    // Gemini CLI offers the model this argument on our tools too, and passes it on to us.
    const args = name.startsWith("mcp_") ? { ...input, wait_for_previous: true } : input;
    const content = { role: "model", parts: [{ functionCall: { id, name, args } }] };
    return [{ candidates: [{ content, finishReason: "STOP" }] }];
  },

  resultOf({ contents }) {
    const parts = contents.flatMap((content) => content.parts);
    const { response } = parts.findLast((part) => part.functionResponse).functionResponse;
    return { text: response.output ?? response.error };
  },
};
