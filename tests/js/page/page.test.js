import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { test } from "node:test";

import { filesUnder } from "../support/files.js";
import { PRECIOUS, SAFE, fillHome } from "../support/home.js";
import { serve } from "../support/loopback.js";
import { CACHE, onMachine } from "../support/scene.js";
import { cleanup, desktop, offered, onDesktop, photograph, reply, tab } from "./support.js";

const MARKUP = `<img src=x onerror=alert(1)><!--<script>"DATA"$&\u202e`;
const AS_SHOWN = String.raw`<img src=x onerror=alert(1)><!--<script>"DATA"$&\u{202e}`;

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const row = (page, text) => page.locator("tbody tr", { hasText: text });

test(
  "a person narrows a manifest, confirms it and restores from it, and the model reads the outcome",
  onMachine(async (machine, t) => {
    const groups = ["pip", "npm", "go", "chrome", "thumbnails", "modules"];
    const paths = [
      ".cache/pip/http-v2",
      ".npm/_cacache",
      ".cache/go-build",
      ".cache/google-chrome/Default/Cache",
      ".cache/thumbnails",
      "code/shop/node_modules",
      "Downloads/wedding.mp4",
    ];
    const { run, answer, launchFile, call } = await offered(machine, t, {
      paths: paths.map((relative) => `~/${relative}`),
    });
    assert.match(answer.message, /review page is opening/);
    const page = await tab(t, `file://${launchFile}`);
    await row(page, "node_modules").locator("summary").click();
    await row(page, "node_modules").getByText("What it costs").waitFor();
    await photograph(page, "review");

    await row(page, "wedding").locator("summary").click();
    await press(row(page, "wedding"), "Protect");
    await page.getByRole("searchbox").fill("PIP");
    assert.equal(await page.locator("tbody tr").count(), 1);
    await row(page, "pip").getByRole("checkbox").press("Space");
    await page.getByRole("button", { name: "Go on to the questions" }).press("Enter");
    const first = page.locator("dialog", { hasText: "regenerate themselves: 4 apps" });
    assert.doesNotMatch(await first.textContent(), /pip/);
    await reply(page, "regenerate", "Yes");
    await reply(page, "with a consequence", "Yes");
    for (const offer of ["Free those", "Free that now"]) {
      await page.locator("dialog", { hasText: offer }).getByText("cannot be recovered").waitFor();
      await page.keyboard.press("Enter");
    }
    await row(page, "_cacache").getByText("moved to the trash").waitFor();

    const present = () => groups.filter((group) => fs.existsSync(machine.at(SAFE[group][0])));
    assert.deepEqual(present(), ["pip"]);
    assert.ok(PRECIOUS.every((file) => fs.existsSync(machine.at(file))));
    assert.match((await call("clean_status")).protected[0].path, /wedding/);
    const { items, auditDir } = await call("clean_report", run);
    assert.equal(items.filter((item) => item.result === "declined").length, 2);

    await press(page, "Untick these");
    await row(page, "_cacache").getByRole("checkbox").check();
    await press(page, "Restore");
    await reply(page, "Restore 1 item", "Yes");
    await row(page, "_cacache").getByText("restored").waitFor();
    assert.deepEqual(present(), ["pip", "npm"]);

    const report = await tab(t, `file://${auditDir}/report.html`, {
      offline: true,
      colorScheme: "dark",
    });
    await row(report, "_cacache").getByText("restored").waitFor();
    assert.deepEqual(
      [await report.locator("tbody tr").count(), await report.locator("meter").count()],
      [7, 2],
    );
    await photograph(report, "report");
  }, fillHome),
);

test(
  "a copy that the person keeps stays, in Chinese, and a name made of markup is text",
  onMachine(
    async (machine, t) => {
      const { link } = await offered(machine, t, { dupes: ["~"], except: ["~/论文.md"] }, "zh");
      const page = await tab(t, link);
      await row(page, AS_SHOWN).locator("summary").click();
      await row(page, AS_SHOWN).getByText("论文.md").waitFor();
      await press(row(page, AS_SHOWN), "这一份也保留");
      await press(page, "继续，逐项确认");
      await page.locator("dialog pre", { hasText: "copy.md" }).waitFor();
      await photograph(page, "question");
      await reply(page, "copy.md", "是");
      await page.locator("td.result", { hasText: "回收站" }).waitFor();
      assert.deepEqual(
        ["论文.md", MARKUP, "copy.md"].map((name) => fs.existsSync(machine.at(name))),
        [true, true, false],
      );
      assert.equal(await page.locator("img").count(), 0);
    },
    (machine) => fs.copyFileSync(machine.at("copy.md"), machine.at(MARKUP)),
  ),
);

test(
  "another origin, a wrong Host and a spent secret are turned away, and the secret is nowhere to be read",
  onMachine(async (machine, t) => {
    const { run, answer, launchFile, link } = await offered(machine, t, { paths: [`~/${CACHE}`] });
    const { origin, hash, hostname } = new URL(link);
    const secret = hash.slice(1);
    assert.equal(hostname, "127.0.0.1");
    const holders = filesUnder([machine.home]).filter((file) =>
      fs.readFileSync(file).includes(secret),
    );
    assert.deepEqual(
      [holders, JSON.stringify(answer).includes(secret), launchFile.includes(secret)],
      [[launchFile], false, false],
    );
    for (const command of [`cat ${launchFile}`, "grep -r url ~/.local/state"]) {
      await assert.rejects(cleanup(machine, "judge", command), { stdout: /refuse \(secret\)/ });
    }

    const status = async (verb, headers, body = {}) => {
      const request = http.request(`${origin}/${verb}`, { method: verb ? "POST" : "GET", headers });
      const [response] = await once(request.end(verb && JSON.stringify(body)), "response");
      return response.resume().statusCode;
    };
    const own = { origin, authorization: secret };
    assert.equal(await status("", { host: "rebound.invalid" }), 403);
    assert.equal(await status("enter", { ...own, host: "rebound.invalid" }), 403);
    assert.equal(await status("enter", { ...own, origin: "http://127.0.0.1:1" }), 403);
    assert.equal(await status("enter", { authorization: secret }), 403);
    assert.equal(await status("view", own, run), 403);

    const page = await tab(t, link);
    await row(page, "body").waitFor();
    assert.ok(!page.url().includes(secret) && !fs.existsSync(launchFile));
    await (await tab(t, link)).getByText("This link was used already").waitFor();

    const token = await page.evaluate(() => sessionStorage.getItem("token"));
    assert.equal(await status("view", { origin, authorization: token }, run), 200);
    const stranger = await serve((_, response) => response.end("elsewhere"));
    t.after(stranger.close);
    const close = ([url, key]) =>
      fetch(url, { method: "POST", headers: { Authorization: key }, body: "{}" }).then(
        () => "heard",
        () => "refused",
      );
    assert.equal(
      await (await tab(t, stranger.url)).evaluate(close, [`${origin}/close`, token]),
      "refused",
    );

    const widen = ([session, key]) =>
      fetch("/apply", {
        method: "POST",
        headers: { Authorization: key },
        body: JSON.stringify({ session, keys: [{ item: 1, target: 0 }] }),
      }).then((response) => response.json());
    assert.ok((await page.evaluate(widen, [run.session, token])).error);
    assert.ok(fs.existsSync(machine.at(CACHE)));
  }),
);

test(
  "the command opens the history, prints no secret, and ends when the page is closed",
  onMachine(async (machine, t) => {
    const { session } = JSON.parse(await cleanup(machine, "plan", `~/${CACHE}`, "--json"));
    const opened = desktop(machine);
    const [command, ...args] = onDesktop(machine, "review");
    const review = spawn(command, args, { detached: true });
    t.after(() => review.kill());
    const printed = review.stdout.toArray();
    const ended = once(review, "exit");
    const page = await tab(t, `file://${await opened()}`);
    await press(page, session);
    await row(page, "body").waitFor();
    await press(page, "Close");
    assert.deepEqual([(await ended)[0], (await printed).join("")], [0, "The review has ended\n"]);
  }),
);

test(
  "the map of a scan zooms by keyboard, offline, and holds 50,000 rows without drawing them all",
  onMachine(
    async (machine, t) => {
      const file = `${machine.root}/tmp/map.html`;
      const html = await cleanup(machine, "scan", "--html", "~");
      fs.writeFileSync(file, html);
      const page = await tab(t, `file://${file}`, { offline: true });
      await row(page, AS_SHOWN).first().waitFor();
      await photograph(page, "map");
      await page.locator(".tile", { hasText: ".cache" }).press("Enter");
      await page.locator(".tile", { hasText: "go-build" }).waitFor();
      assert.equal(await row(page, "wedding").count(), 0);
      await page.locator("nav button").first().press("Enter");
      await row(page, "wedding").waitFor();

      const rows = Array.from({ length: 50_000 }, (_, at) => ({
        item: 0,
        names: [`${at % 300}`, `${at}`],
        label: `/${at % 300}/${at}.`,
        bytes: at,
      }));
      fs.writeFileSync(
        file,
        html.replace(/"rows":\[.*\](?=,"refused")/, () => `"rows":${JSON.stringify(rows)}`),
      );
      const started = performance.now();
      await page.reload();
      await page.getByText("1–100 / 50000").waitFor();
      const loaded = performance.now();
      await page.getByRole("searchbox").fill("/31415.");
      await page.getByText("1–1 / 1").waitFor();
      t.diagnostic(
        `50,000 rows: shown in ${Math.round(loaded - started)} ms, searched in ${Math.round(performance.now() - loaded)} ms`,
      );
      assert.ok((await page.locator(".tile").count()) <= 151);
    },
    (machine) => {
      fillHome(machine);
      machine.writeFiles({ [`${MARKUP}/a`]: "a" });
    },
  ),
);
