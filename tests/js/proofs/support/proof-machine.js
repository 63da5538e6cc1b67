// A scratch machine on which real package managers and compilers are used, with a registry of its
// own on loopback. They too get a cleared environment, with HOME and TMPDIR inside the tree.

import fs from "node:fs";
import path from "node:path";

import { LIMITS, Machine, USER, run, setting } from "../../support/machine.js";
import { serveFolder } from "./registry.js";

/** The variables that lead to the registries. None names a cache or holds a token. */
const NETWORK =
  /_proxy$|_registry$|_index(_url)?$|_endpoint$|_cert(_file|_dir)?$|_ca_?(certs|bundle|info)$|^HF_HUB_(DISABLE_XET|\w+_TIMEOUT)$/i;

export class ProofMachine extends Machine {
  /** What is in this folder is served at the address in `$REGISTRY`. */
  registry = path.join(this.root, "srv/registry");
  #server;

  async furnish() {
    this.addCleanupMode();
    fs.mkdirSync(this.registry, { recursive: true });
    this.#server = await serveFolder(this.registry);
  }

  /**
   * Adds text or JSON to files under `folder`, with `$REGISTRY` as the registry's address. It
   * appends, since programs share files such as `.npmrc`.
   */
  appendFiles(folder, files) {
    for (const [relative, text] of Object.entries(files)) {
      const file = path.join(folder, relative);
      const content = typeof text === "string" ? text : `${JSON.stringify(text, null, 2)}\n`;
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.appendFileSync(file, content.replaceAll("$REGISTRY", this.#server.url));
    }
  }

  /**
   * Runs a script in the home and returns its output. Root stays root, as only root may be able to
   * reach the toolchains, unless the program would then write to the system's own caches.
   */
  shell(script, { neverRoot = false } = {}) {
    return neverRoot ? this.asUser(() => this.#bash(script, USER)) : this.#bash(script, {});
  }

  /** Hands the tree to its user for as long as `action` takes. A cleaner runs only within this. */
  async asUser(action) {
    await this.handOver();
    try {
      return await action();
    } finally {
      if (USER.uid) await run("chown", ["-R", "0:0", this.root]);
    }
  }

  async remove() {
    this.#server?.close();
    // Go makes its modules' folders read-only.
    await run("chmod", ["-R", "u+w", this.root]);
    await super.remove();
  }

  async #bash(script, user) {
    const options = { ...LIMITS, ...user, cwd: this.home, env: this.#toolEnvironment() };
    const running = run("bash", ["--norc", "-euxo", "pipefail", "-c", script], options);
    running.child.stdin.end();
    try {
      return (await running).stdout.trim();
    } catch (error) {
      error.message += error.stdout;
      throw error;
    }
  }

  #toolEnvironment() {
    const network = Object.entries(process.env).filter(([name]) => NETWORK.test(name));
    // Java takes neither folder from the environment.
    const javaFolders = `-Duser.home=${this.home} -Djava.io.tmpdir=${this.env.TMPDIR}`;
    return {
      ...Object.fromEntries(network),
      ...this.env,
      PATH: setting("PROOFS_PATH"),
      REGISTRY: this.#server.url,
      REGISTRY_FOLDER: this.registry,
      // Else Yarn 1, as root, keeps its files in /usr/local/share.
      FAKEROOTKEY: "1",
      NO_COLOR: "1",
      JAVA_TOOL_OPTIONS: `${javaFolders} -XX:-UsePerfData -XX:TieredStopAtLevel=1`,
    };
  }
}
