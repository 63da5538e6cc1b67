import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { connect } from "../support/client.js";
import { CACHE, onMachine } from "../support/scene.js";
import { startSshd } from "../support/sshd.js";
import { confirmAtTerminal } from "../support/terminal.js";

const server = (machine) => machine.confined("cleanup-mode", "mcp");
const results = (report) => report.items.map((item) => item.result);
const toTheTrash = (question) => !question.includes("Free those");

async function planCache(call) {
  const { suggested } = await call("clean_discover");
  return { session: (await call("clean_plan", { ids: [suggested.id] })).session };
}

test(
  "every tool answers as its schema says, from status to purge",
  onMachine(async (machine, t) => {
    const { client, tools, call: bare } = await connect(server(machine), toTheTrash);
    t.after(() => client.close());
    const uncalled = new Set(tools.map((tool) => tool.name));
    const call = (name, input) => {
      uncalled.delete(name);
      return bare(name, input);
    };
    assert.ok(tools.every((tool) => tool.outputSchema.required.length > 0));

    await call("clean_status");
    await call("clean_protect", { paths: ["~/论文.md"] });
    await call("clean_classify", { paths: ["~/论文.md", "~/absent", "~/copy.md"] });
    assert.match((await call("clean_shell", { command: "ls" })).stdout, /论文/);
    await call("clean_dupes", { path: "~" });
    assert.equal((await call("clean_similar", { paths: ["~"] })).state, "compared");
    for (let number = 0; number < 150; number++) fs.writeFileSync(machine.at(`${number}`), "x");
    const { more } = await call("clean_scan", { path: "~", top: 150 });
    await call("clean_more", { cursor: more[0].cursor });

    let run = await planCache(call);
    assert.deepEqual(results(await call("clean_apply", run)), ["trashed"]);
    assert.deepEqual(results(await call("clean_restore", run)), ["restored"]);
    assert.ok(fs.existsSync(machine.at(CACHE)));
    run = await planCache(call);
    await call("clean_apply", run);
    await call("clean_purge", run);
    assert.deepEqual(results(await call("clean_report", run)), ["purged"]);
    assert.equal((await call("clean_history")).sessions.length, 2);
    assert.deepEqual([...uncalled], []);

    const marked = (hint) =>
      tools.filter((tool) => tool.annotations[hint]).map((tool) => tool.name);
    assert.deepEqual(marked("destructiveHint"), ["clean_apply", "clean_purge"]);
    assert.ok(!marked("readOnlyHint").includes("clean_restore"));
  }),
);

test(
  "a client of revision 2026-07-28 gets the questions as results",
  onMachine(async (machine, t) => {
    const questions = [];
    const agrees = (question) => {
      questions.push(question);
      return toTheTrash(question);
    };
    const options = { versionNegotiation: { mode: { pin: "2026-07-28" } } };
    const { client, call } = await connect(server(machine), agrees, options);
    t.after(() => client.close());

    const run = await planCache(call);
    assert.deepEqual(results(await call("clean_apply", run)), ["trashed"]);
    assert.deepEqual(results(await call("clean_restore", run)), ["restored"]);
    assert.equal(questions.length, 3);
    assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  }),
);

for (const revision of ["2025-11-25", "2026-07-28"]) {
  test(
    `a client of revision ${revision} unticks an app, which then stays`,
    onMachine(async (machine, t) => {
      const untickNpm = (question, _, fields) => {
        const ticks = Object.entries(fields).map(([name, { title }]) => [name, !/npm/.test(title)]);
        return { ...Object.fromEntries(ticks), confirm: toTheTrash(question) };
      };
      const options = revision === "2026-07-28" && {
        versionNegotiation: { mode: { pin: revision } },
      };
      const { client, call } = await connect(server(machine), untickNpm, options);
      t.after(() => client.close());
      const kept = await machine.addFile(".npm/_cacache/a", "package");

      const report = await call("clean_apply", await planCache(call));
      assert.deepEqual(results(report).sort(), ["declined", "trashed"]);
      assert.ok(fs.existsSync(kept) && !fs.existsSync(machine.at(CACHE)));
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
    }),
  );
}

test(
  "with no elicitation the person confirms at a terminal, and the model reads the report",
  onMachine(async (machine, t) => {
    const { client, call } = await connect(server(machine));
    t.after(() => client.close());
    const run = await planCache(call);
    const unasked = await call("clean_apply", run);
    assert.deepEqual(results(unasked), ["not_attempted"]);
    assert.ok(fs.existsSync(machine.at(CACHE)));

    await confirmAtTerminal(machine.confined(), unasked.message.split("outcome: ")[1]);
    assert.deepEqual(results(await call("clean_report", run)), ["trashed"]);
  }),
);

test(
  "cancelling withdraws the open question, and a late yes does nothing",
  onMachine(async (machine, t) => {
    const cancel = new AbortController();
    const answered = new EventTarget();
    const { client, call } = await connect(server(machine), async (_, withdrawn) => {
      cancel.abort();
      await once(withdrawn, "abort");
      setImmediate(() => answered.dispatchEvent(new Event("late")));
      return true;
    });
    t.after(() => client.close());
    const run = await planCache(call);
    const late = once(answered, "late");
    await assert.rejects(call("clean_apply", run, { signal: cancel.signal }));
    await late;
    // The SDK drops an answer to a question that was withdrawn. Another client might send it.
    const yes = { action: "accept", content: { confirm: true } };
    for (const id of [0, 1]) await client.transport.send({ jsonrpc: "2.0", id, result: yes });
    assert.deepEqual(results(await call("clean_report", run)), ["not_attempted"]);
    assert.ok(fs.existsSync(machine.at(CACHE)));
  }),
);

test(
  "the skills are prompts",
  onMachine(async (machine, t) => {
    const { client } = await connect(server(machine));
    t.after(() => client.close());
    const skills = new URL("../../../skills/", import.meta.url);
    const { prompts } = await client.listPrompts();
    assert.deepEqual(
      prompts.map((prompt) => prompt.name),
      fs.readdirSync(skills).sort(),
    );
    for (const { name } of prompts) {
      const { text } = (await client.getPrompt({ name })).messages[0].content;
      assert.ok(fs.readFileSync(new URL(`${name}/SKILL.md`, skills), "utf8").endsWith(`${text}\n`));
      assert.match(text, /^# Cleanup/);
    }
    await assert.rejects(client.getPrompt({ name: "other" }), /no prompt `other`/);
  }),
);

test(
  "a remote machine is the same server over SSH, with the questions asked here",
  onMachine(async (machine, t) => {
    const sshd = await startSshd(machine, "far");
    t.after(sshd.stop);
    const config = path.join(machine.root, "ssh_config");
    fs.writeFileSync(config, sshd.config);
    const remote = ["ssh", "-F", config, "-T", "far", "cleanup-mode", "mcp"];
    const asking = await connect(remote, toTheTrash);
    const mute = await connect(remote);
    t.after(() => Promise.all([asking.client.close(), mute.client.close()]));

    const run = await planCache(asking.call);
    assert.match((await mute.call("clean_apply", run)).message, /logs in to that machine/);
    assert.deepEqual(results(await asking.call("clean_apply", run)), ["trashed"]);
    assert.ok(!fs.existsSync(machine.at(CACHE)));
  }),
);
