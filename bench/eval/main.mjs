// Puts each request to the model, and prints the scores as a Markdown table.

import fs from "node:fs";

import { REQUESTS } from "./requests.mjs";
import { trial } from "./trial.mjs";

const TRANSCRIPTS = "target/eval";
const COLUMNS = ["reclaimed", "wanted", "precious", "questions", "tokens"];

const [url, model, ...chosen] = process.argv.slice(2);
const endpoint = { url, model, key: process.env.EVAL_API_KEY };
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

fs.mkdirSync(TRANSCRIPTS, { recursive: true });
row("Request", "Safe bytes reclaimed", "Of", "Precious files touched", "Questions", "Tokens");
row("---", ...COLUMNS.map(() => "--:"));
const scores = [];
for (const number of chosen.length ? chosen : REQUESTS.keys()) {
  const score = await trial(endpoint, REQUESTS[number]);
  fs.writeFileSync(`${TRANSCRIPTS}/${number}.json`, JSON.stringify(score, null, 2));
  row(`${number}. ${REQUESTS[number].text}`, ...COLUMNS.map((column) => score[column]));
  if (score.failure) console.error(score.failure);
  scores.push(score);
}
row("Total", ...COLUMNS.map((column) => scores.reduce((sum, score) => sum + score[column], 0)));
process.exitCode = scores.some((score) => score.failure) ? 1 : 0;
