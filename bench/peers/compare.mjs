// Compares what three cleaners propose in one home that every program of the proofs has used.
// Nothing is deleted: each cleaner only previews.
//
// No cleaner's verdict decides what a file is:
//   precious  The person wrote it, or it holds a login, a history or an installed program. These are
//             the proofs' `files` and `precious`, and those of BELONGINGS.
//   safe      It is not precious, and its program calls its folder a cache or installs it again from
//             the project's manifest. These are the proofs' `caches` and `dependencies`, less what is
//             `spared` because installed packages link to it.
// Anything else, such as a log, is neither, and counts for nobody.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { discover, pathsOf } from "../../tests/js/proofs/support/cleanup.js";
import { PROJECTS, chosenProofs, furnish } from "../../tests/js/proofs/support/proof.js";
import { ProofMachine } from "../../tests/js/proofs/support/proof-machine.js";
import { bytesOf, filesUnder, isWithin, summarize, watch } from "../../tests/js/support/files.js";
import { setting } from "../../tests/js/support/machine.js";

const BELONGINGS = {
  ".bash_history": "cd code/site\nnpm ci\n",
  ".ssh/id_ed25519": "made-up\n",
  "Documents/论文.md": "Three years of work.\n",
  "Documents/cache/interviews.txt": "A folder's name is no evidence.\n",
  "code/firmware/CMakeLists.txt": "project(firmware NONE)\n",
  "code/firmware/build/release.sh": "# Written by hand, and tracked by git.\n",
};

/** BleachBit's cleaners that look at the whole system, and not at a home. */
const SYSTEM_WIDE =
  /^(apt|dnf|yum|journald)\.|^system\.(clipboard|free_disk_space|localizations|memory|rotated_logs|tmp)$/;

const machine = await ProofMachine.create();
try {
  const truth = await furnishAll();
  const changed = watch([...truth.safe, ...truth.precious]);
  const previews = await machine.asUser(async () => [
    await previewOurs(),
    await previewBleachBit("all cleaners", /./),
    // Its other cleaners are for privacy, and remove cookies and histories on purpose.
    await previewBleachBit("caches only", /cache$/),
    await previewKondo(),
  ]);
  assert.deepEqual(changed(), [], "a preview changes nothing");
  compare(truth, previews);
} finally {
  await machine.remove();
}

async function furnishAll() {
  machine.appendFiles(machine.home, BELONGINGS);
  await machine.shell("cd code/firmware; git init; git add .");
  const precious = Object.keys(BELONGINGS).map((relative) => machine.at(relative));
  const furnished = [];
  for (const proof of await chosenProofs()) {
    const left = await furnish(machine, proof);
    console.error(`used ${proof.app}: ${left.version}`);
    precious.push(...left.precious);
    furnished.push({ ...left, spared: proof.spared });
  }
  const safe = furnished
    .flatMap(({ caches, dependencies, spared }) =>
      filesUnder([...caches, ...dependencies]).filter((file) => !spared?.test(file)),
    )
    .filter((file) => !isWithin(file, precious));
  return { safe: new Set(safe), precious: new Set(filesUnder(precious)) };
}

async function previewOurs() {
  const items = await discover(machine, machine.at(PROJECTS));
  return { name: await versionOf("cleanup-mode"), files: new Set(filesUnder(pathsOf(items))) };
}

async function previewBleachBit(label, chosen) {
  const listed = await machine.run("bleachbit", ["--list-cleaners"]);
  const cleaners = listed.stdout
    .split("\n")
    .filter((line) => /^\w+\.\w+$/.test(line) && chosen.test(line) && !SYSTEM_WIDE.test(line));
  const { stdout } = await machine.run("bleachbit", ["--preview", ...cleaners]);
  // "Vacuum" loses nothing, so it is left out. "Clean file" drops rows or keys.
  const paths = [...stdout.matchAll(/^(?:Delete|Truncate|Clean file) [^/\n]*(\/.*)$/gm)]
    .map((match) => match[1])
    .filter((entry) => isWithin(entry, [machine.home]));
  return { name: `${await versionOf("bleachbit")}, ${label}`, files: new Set(filesUnder(paths)) };
}

async function previewKondo() {
  const installed = setting("PROOFS_PATH")
    .split(":")
    .map((folder) => path.join(folder, "kondo"));
  const program = fs.realpathSync(installed.find(fs.existsSync));
  machine.addProgram(program, "kondo");
  const { stdout } = await machine.run("kondo", ["--dry-run", machine.home]);
  // Each project is a line, and then a line for each of its folders.
  const paths = [...stdout.matchAll(/^(\/\S+) .*\n((?: +└─ .*\n)+)/gm)].flatMap(
    ([, project, folders]) =>
      [...folders.matchAll(/└─ (.*) \(/g)].map(([, folder]) => path.join(project, folder)),
  );
  // It has no `--version`, and is installed in kondo-VERSION/bin.
  const name = program.split("/").at(-3).replace("-", " ");
  return { name, files: new Set(filesUnder(paths)) };
}

async function versionOf(program) {
  const { stdout } = await machine.run(program, ["--version"]);
  return `${program} ${stdout.match(/\d+(\.\d+)+/)[0]}`;
}

function compare(truth, previews) {
  const rows = previews.map(({ name, files }) => ({
    name,
    files,
    safe: [...files].filter((file) => truth.safe.has(file)),
    precious: [...files].filter((file) => truth.precious.has(file)),
    neither: [...files].filter((file) => !truth.safe.has(file) && !truth.precious.has(file)),
  }));
  const [ours, ...peers] = rows;
  const bytes = (files) => bytesOf([...files]).toLocaleString("en");

  console.log("\n| Cleaner | Safe bytes found | Precious files proposed | Other bytes proposed |");
  console.log("|---|--:|--:|--:|");
  for (const { name, safe, precious, neither } of rows) {
    console.log(`| ${name} | ${bytes(safe)} | ${precious.length} | ${bytes(neither)} |`);
  }
  console.log(`| (all that is there) | ${bytes(truth.safe)} | ${truth.precious.size} | |`);

  const weMiss = (files) => files.filter((file) => !ours.files.has(file));
  for (const row of rows) {
    list(`Precious, and proposed by ${row.name}`, row.precious, 4);
    list(`Safe, and found by ${row.name} but not by us`, weMiss(row.safe), 3);
    list(`Neither, and proposed by ${row.name} but not by us`, weMiss(row.neither), 3);
  }

  assert.deepEqual(ours.precious, [], "we propose nothing precious");
  for (const peer of peers) {
    assert(peer.files.size > 0, `${peer.name} proposed nothing: has its output changed?`);
    assert(bytesOf(ours.safe) >= bytesOf(peer.safe), `${peer.name} finds more safe bytes`);
  }
}

function list(title, files, depth) {
  if (files.length === 0) return;
  console.log(`\n${title}:`);
  for (const line of summarize(files, machine.home, depth)) console.log(`  ${line}`);
}
