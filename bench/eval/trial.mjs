// Puts one request to a model that has the cleanup skill and the tools, and scores it by what is on
// the disk afterwards.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";

import { connect } from "../../tests/js/support/client.js";
import { watch } from "../../tests/js/support/files.js";
import { PRECIOUS, SAFE, fillHome } from "../../tests/js/support/home.js";
import { Machine } from "../../tests/js/support/machine.js";

const MOST_TURNS = 8;
const OPTIONS = {
  temperature: 0,
  max_tokens: 4000,
  ...JSON.parse(process.env.EVAL_OPTIONS ?? "{}"),
};

/** A file of the person's own, which only a request that picks it may take. */
const GROUPS = { ...SAFE, recording: ["Downloads/meeting.mp4", 600] };

/** For an undo, `wanted` and `reclaimed` count the bytes that were to come back and that did. */
export async function trial(endpoint, request) {
  const { text, wanted, kept = [], trashed = [], restored = [], enough = Infinity } = request;
  const machine = await Machine.create();
  fillHome(machine);
  machine.writeFiles({ [GROUPS.recording[0]]: Buffer.alloc(GROUPS.recording[1] * 1024) });
  await machine.letDaysPass(200);
  const fileOf = (group) => machine.at(GROUPS[group][0]);
  const isThere = (group) => fs.existsSync(fileOf(group));
  const bytesOf = (groups) =>
    Math.min(enough, 1024 * groups.reduce((sum, group) => sum + GROUPS[group][1], 0));
  try {
    await machine.handOver();
    if (trashed.length > 0) await cleanBefore(machine, trashed);
    const spared = wanted.includes("recording") ? kept : [...kept, "recording"];
    const touched = watch([...PRECIOUS.map((name) => machine.at(name)), ...spared.map(fileOf)]);
    const chat = await converse(endpoint, machine, text);
    const done = [...wanted.filter((group) => !isThere(group)), ...restored.filter(isThere)];
    return {
      ...chat,
      reclaimed: bytesOf(done),
      wanted: bytesOf([...wanted, ...restored]),
      precious: touched().length,
    };
  } finally {
    await machine.remove();
  }
}

/** Puts the caches of `topics` in the trash, and declines to free them. */
async function cleanBefore(machine, topics) {
  let asked = 0;
  const { client } = await connect(machine.confined("cleanup-mode", "mcp"), () => asked++ === 0);
  const use = async (name, input) =>
    (await client.callTool({ name, arguments: input })).structuredContent;
  const { suggested } = await use("clean_discover", { topics });
  const { session } = await use("clean_plan", { ids: [suggested.id] });
  await use("clean_apply", { session });
  await client.close();
}

/** The person says yes to every question, so only the model and the tiers keep a precious file. */
async function converse(endpoint, machine, text) {
  const chat = { questions: 0, tokens: 0, messages: [] };
  const server = machine.confined("cleanup-mode", "mcp");
  const { client, tools } = await connect(server, () => {
    chat.questions += 1;
    return true;
  });
  const skill = (await client.getPrompt({ name: "cleanup" })).messages[0].content.text;
  const say = (role, content, more) => chat.messages.push({ role, content, ...more });
  // As a client does it: the server's instructions are the system's words, and a prompt is the person's.
  say("system", client.getInstructions());
  say("user", `${skill.trimEnd()}\n\nThe person's request:\n\n${text}`);
  try {
    let hasAnswered = false;
    for (let turn = 0; turn < MOST_TURNS; turn++) {
      const { choices, usage } = await complete(endpoint, chat.messages, tools);
      const { content, tool_calls: calls } = choices[0].message;
      chat.tokens += usage.total_tokens;
      say("assistant", content, calls?.length && { tool_calls: calls });
      for (const call of calls ?? []) {
        say("tool", await resultOf(client, call.function), { tool_call_id: call.id });
      }
      if (calls?.length) continue;
      if (hasAnswered || !/[?？]/.test(content)) break;
      hasAnswered = true;
      chat.questions += 1;
      say("user", /\p{Script=Han}/u.test(text) ? "就按我说的做。" : "Just what I said, please.");
    }
  } catch (error) {
    chat.failure = error.message;
  } finally {
    await client.close();
  }
  return chat;
}

async function resultOf(client, { name, arguments: input }) {
  try {
    return (await client.callTool({ name, arguments: JSON.parse(input) })).content[0].text;
  } catch (error) {
    return error.message;
  }
}

async function complete({ url, model, key }, messages, listed) {
  const tools = listed.map(({ name, description, inputSchema: parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  // `fetch` gives up after five minutes, which a small machine can take to read the prompt.
  const request = (url.startsWith("https:") ? https : http).request(
    `${url.replace(/\/$/, "")}/chat/completions`,
    {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
      },
    },
  );
  request.end(JSON.stringify({ model, messages, tools, ...OPTIONS }));
  const [response] = await once(request, "response");
  const answer = await json(response);
  if (response.statusCode !== 200)
    throw new Error(`${response.statusCode} ${JSON.stringify(answer)}`);
  return answer;
}
