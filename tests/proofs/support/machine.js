// A scratch tree that stands for a person's whole machine, on which real programs are used.
//
// Everything runs with a cleared environment, and with HOME and TMPDIR inside the tree. A cleaner
// is also confined by CLEANUP_MODE_ROOT, is never root, and is copied in so that `nobody` can reach it.

import { execFile, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

import { serveFolder } from "./registry.js";

const run = promisify(execFile);

const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
const CLOCK_SOURCE = path.join(import.meta.dirname, "../../clock.rs");
const LIMITS = { timeout: 300_000, maxBuffer: 256 * 1024 * 1024 };

/** The variables that lead to the registries. None names a cache or holds a token. */
const NETWORK =
  /_proxy$|_registry$|_index(_url)?$|_endpoint$|_cert(_file|_dir)?$|_ca_?(certs|bundle|info)$|^HF_HUB_(DISABLE_XET|\w+_TIMEOUT)$/i;

export function setting(name) {
  if (!process.env[name]) throw new Error(`${name} is not set: start by the suite's run script`);
  return process.env[name];
}

export class Machine {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "cleanup-mode-proof-")));
  home = path.join(this.root, "home/ana");
  bin = path.join(this.root, "opt/bin");
  /** What is in this folder is served at `registryUrl`. */
  registry = path.join(this.root, "srv/registry");
  #temp = path.join(this.root, "tmp");
  #server;
  #clock = {};

  static async create() {
    const machine = new Machine();
    for (const folder of [machine.home, machine.bin, machine.registry, machine.#temp]) {
      fs.mkdirSync(folder, { recursive: true });
    }
    machine.#server = await serveFolder(machine.registry);
    machine.addProgram(setting("CLEANUP_MODE_BIN"), "cleanup-mode");
    return machine;
  }

  get registryUrl() {
    return this.#server.url;
  }

  /** The full path of something in the home. */
  at(relative) {
    return path.join(this.home, relative);
  }

  addProgram(source, name) {
    fs.copyFileSync(source, path.join(this.bin, name));
  }

  /**
   * Cleaners that start from now on find that this many days have gone by. Nothing else makes a file old, since its
   * change time cannot be set back.
   *
   * @param {number} days
   */
  async letDaysPass(days) {
    await run("rustc", [
      "--edition=2024",
      "--crate-type=cdylib",
      "--out-dir",
      this.bin,
      CLOCK_SOURCE,
    ]);
    this.#clock = { LD_PRELOAD: path.join(this.bin, "libclock.so"), DAYS_AHEAD: String(days) };
  }

  /** Appends, since programs share files such as `.npmrc`. `$REGISTRY` becomes the registry's address. */
  addFiles(folder, files) {
    for (const [relative, text] of Object.entries(files)) {
      const file = path.join(folder, relative);
      const content = typeof text === "string" ? text : `${JSON.stringify(text, null, 2)}\n`;
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.appendFileSync(file, content.replaceAll("$REGISTRY", this.registryUrl));
    }
  }

  /**
   * Runs a script in the home and returns its output. Root stays root, as only root may be able to
   * reach the toolchains, unless the program would then write to the system's own caches.
   */
  async shell(script, { neverRoot = false } = {}) {
    const network = Object.entries(process.env).filter(([name]) => NETWORK.test(name));
    const env = {
      ...Object.fromEntries(network),
      ...this.#confinement(),
      PATH: setting("PROOFS_PATH"),
      REGISTRY: this.registryUrl,
      REGISTRY_FOLDER: this.registry,
      // Else Yarn 1, as root, keeps its files in /usr/local/share.
      FAKEROOTKEY: "1",
      NO_COLOR: "1",
      // Java takes neither of these folders from the environment.
      JAVA_TOOL_OPTIONS: `-Duser.home=${this.home} -Djava.io.tmpdir=${this.#temp} -XX:-UsePerfData -XX:TieredStopAtLevel=1`,
    };
    const options = { ...LIMITS, ...(neverRoot && USER), cwd: this.home, env };
    const start = async () => {
      const running = run("bash", ["--norc", "-euxo", "pipefail", "-c", script], options);
      running.child.stdin.end();
      try {
        return (await running).stdout.trim();
      } catch (cause) {
        cause.message += cause.stdout;
        throw cause;
      }
    };
    return neverRoot ? this.asUser(start) : start();
  }

  /** The tree belongs to the cleaners' user for as long as `action` takes. */
  async asUser(action) {
    if (!USER.uid) return action();
    await run("chown", ["-R", `${USER.uid}:${USER.gid}`, this.root]);
    try {
      return await action();
    } finally {
      await run("chown", ["-R", "0:0", this.root]);
    }
  }

  /** Only within `asUser`. */
  async runCleaner(program, args) {
    const running = run(program, args, { ...LIMITS, ...this.cleanerOptions() });
    running.child.stdin.end();
    return running;
  }

  /** Only within `asUser`. */
  spawnCleaner(program, args) {
    return spawn(program, args, { ...this.cleanerOptions(), stdio: ["pipe", "pipe", "inherit"] });
  }

  async remove() {
    this.#server.close();
    // Go makes its modules' folders read-only.
    await run("chmod", ["-R", "u+w", this.root]);
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  #confinement() {
    return { HOME: this.home, TMPDIR: this.#temp, LANG: "C.UTF-8", CLEANUP_MODE_ROOT: this.root };
  }

  cleanerOptions() {
    const env = { ...this.#confinement(), ...this.#clock, PATH: `${this.bin}:/usr/bin:/bin` };
    return { ...USER, cwd: this.home, env };
  }
}
