// OpenAI's Responses API, which Codex speaks.

export const responsesFormat = {
  isTurn: (url) => url === "/responses",

  /** `tool` is a name, or a namespace and a name. */
  callEvents(id, tool, input) {
    const [name, namespace] = [tool].flat().reverse();
    const call =
      typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: { ...call, call_id: id, name, namespace } },
      { type: "response.completed", response: { id } },
    ];
  },

  resultOf({ input }, id) {
    const { output } = input.findLast((item) => item.call_id === id);
    return { text: Array.isArray(output) ? output.map((block) => block.text).join("\n") : output };
  },
};
