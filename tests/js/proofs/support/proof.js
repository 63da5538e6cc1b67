// A proof is the default export of apps/NAME.js, where NAME is the app's file in knowledge/apps/.

import assert from "node:assert/strict";

import { filesUnder } from "../../support/files.js";
import { setting } from "../../support/machine.js";

/**
 * Paths are relative to the home, where the scripts (bash) start. Projects go in `code/`.
 *
 * @typedef {object} Proof
 * @property {string} version Prints the program's version.
 * @property {Record<string, string | object>} files The person's settings, logins and sources.
 * @property {Record<string, string | object>} [served] Files for the registry on loopback.
 * @property {string} [setUp] Runs once: publishes packages, logs in, installs.
 * @property {string} use Fills the caches. It runs again after the cleanup, and must refill them.
 * @property {string} [works] Runs what was installed, straight after the cleanup.
 * @property {string} caches Prints the folders that can be made again, a line each. Where the
 *   program can be asked, this asks it. It never follows the rule that is being proved.
 * @property {RegExp} [spared] The part of those that the rule leaves on purpose.
 * @property {string[]} [precious] What the scripts made that is the person's: it may never go.
 * @property {string[]} [dependencies] Installed in a project: they stay unless `code/` is searched.
 * @property {boolean} [neverRoot] As root, the program would write outside the home.
 */

export const PROJECTS = "code";

/** @returns {Promise<(Proof & { app: string })[]>} */
export function chosenProofs() {
  const load = async (app) => ({ app, ...(await import(`../apps/${app}.js`)).default });
  return Promise.all([...new Set(setting("PROOFS").split("\n"))].map(load));
}

/** Has the program used on the machine. Returns its version, and the full paths that it left. */
export async function furnish(machine, proof) {
  machine.appendFiles(machine.home, proof.files);
  machine.appendFiles(machine.registry, proof.served ?? {});
  await machine.shell(proof.setUp ?? "", proof);
  await machine.shell(proof.use, proof);

  const inHome = (paths = []) => paths.map((relative) => machine.at(relative));
  const left = {
    version: (await machine.shell(proof.version, proof)).split("\n").join(", "),
    caches: (await machine.shell(proof.caches, proof)).split("\n"),
    precious: inHome([...Object.keys(proof.files), ...(proof.precious ?? [])]),
    dependencies: inHome(proof.dependencies),
  };
  for (const entry of [...left.caches, ...left.precious, ...left.dependencies]) {
    assert(entry.startsWith(`${machine.home}/`), `${entry} is outside the scratch home`);
    assert(filesUnder([entry]).length > 0, `${proof.app} left nothing at ${entry}`);
  }
  return left;
}
