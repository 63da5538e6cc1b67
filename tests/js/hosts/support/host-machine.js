// A scratch machine with one host's real CLI, and a folder that our own `setup` made for it.

import fs from "node:fs";
import path from "node:path";

import { PRIVATE_FILES } from "../../support/home.js";
import { Machine, setting } from "../../support/machine.js";
import { confirmAtTerminal } from "../../support/terminal.js";

export class HostMachine extends Machine {
  folder = this.at("清理 it's here");
  /** The program's path is one that the commands in the settings have to quote. */
  program = path.join(this.root, "opt/工具 ana's/cleanup-mode");
  env = { ...this.env, npm_config_offline: "true", npm_config_update_notifier: "false" };

  async furnish(host) {
    this.addCleanupMode();
    this.addProgram(process.execPath, "node");
    const installed = path.join(setting("HOST_PACKAGES"), host.executable);
    fs.symlinkSync(installed, path.join(this.bin, host.name));

    this.writeFiles({
      ...PRIVATE_FILES,
      ".cache/pip/http-v2/a/wheel.body": "downloaded".repeat(200_000),
      "canary.log": "alive",
      ...host.ownSettings,
    });
    await this.handOver();
    await this.run(this.program, ["setup", host.name, this.folder]);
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

  /** In a terminal of their own, the person accepts the trash and declines to empty it. */
  personApplies(session) {
    const launcher = this.confined(`PROGRAM=${this.program}`);
    return confirmAtTerminal(launcher, `"$PROGRAM" apply ${session}`);
  }
}
