// A scratch machine with one host's real CLI, and a folder that our own `setup` made for it.

import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { Machine } from "../../dsh/support/machine.js";

function setting(name) {
  if (!process.env[name]) throw new Error(`${name} is not set: start the tests by tests/hosts/run`);
  return process.env[name];
}

export class HostMachine extends Machine {
  folder = this.at("清理 it's here");
  /** With a name that the commands in the settings have to quote. */
  program = path.join(this.root, "opt/工具 ana's/cleanup-mode");

  static async create(host) {
    const machine = new HostMachine();
    try {
      await machine.#furnish(host);
      await machine.run(machine.program, ["setup", host.name, machine.folder]);
      return machine;
    } catch (error) {
      machine.remove();
      throw error;
    }
  }

  spawnInFolder(program, args, env) {
    return this.spawn("env", ["-C", this.folder, program, ...args], env);
  }

  /** The status of each of doctor's checks, by name. */
  async doctor() {
    const { stdout } = await this.run(this.program, ["doctor", "--json"]).catch((failed) => failed);
    const [{ checks }] = JSON.parse(stdout).hosts;
    return Object.fromEntries(checks.map(({ check, status }) => [check, status]));
  }

  /** In a terminal of their own, they accept the trash and decline to empty it. */
  async personApplies(session) {
    const command = ["-qec", `"$PROGRAM" apply ${session}`, "/dev/null"];
    const terminal = this.spawn("script", command, { PROGRAM: this.program });
    const answers = ["y\n", "n\n"];
    terminal.stdout.on("data", (text) => {
      if (text.includes("[y/N]")) terminal.stdin.write(answers.shift());
    });
    await once(terminal, "exit");
  }

  async #furnish(host) {
    fs.mkdirSync(this.env.TMPDIR);
    fs.cpSync(setting("CLEANUP_MODE_BIN"), this.program, { dereference: true });
    fs.cpSync(process.execPath, path.join(this.bin, "node"));
    const installed = path.join(setting("HOST_PACKAGES"), host.executable);
    fs.symlinkSync(installed, path.join(this.bin, host.name));
    const files = {
      "Documents/论文.md": "Three years of work.\n",
      ".ssh/id_ed25519": "canary-private-key\n",
      ".cache/pip/http-v2/a/wheel.body": "downloaded".repeat(200_000),
      "canary.log": "alive",
      ...host.ownSettings,
    };
    for (const [file, text] of Object.entries(files)) await this.addFile(file, text);
  }
}
