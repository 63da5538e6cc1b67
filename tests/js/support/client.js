// The official SDK's client. It checks each result against its tool's output schema.

import assert from "node:assert/strict";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/**
 * Starts a server by the words of a command, and connects to it. `agrees` answers each question for
 * the person, with a boolean or with a whole filled form. Without it the client does not offer
 * elicitation.
 */
export async function connect([command, ...args], agrees, options) {
  const capabilities = agrees ? { elicitation: {} } : {};
  const client = new Client({ name: "tests", version: "1" }, { capabilities, ...options });
  if (agrees) {
    client.setRequestHandler("elicitation/create", async ({ params }, { mcpReq }) => {
      const answer = await agrees(params.message, mcpReq.signal, params.requestedSchema.properties);
      return {
        action: "accept",
        content: typeof answer === "object" ? answer : { confirm: answer },
      };
    });
  }
  await client.connect(new StdioClientTransport({ command, args }));
  const { tools } = await client.listTools();
  const call = async (name, input = {}, callOptions) => {
    const result = await client.callTool({ name, arguments: input }, callOptions);
    assert.ok(!result.isError, result.content[0].text);
    return result.structuredContent;
  };
  return { client, tools, call };
}
