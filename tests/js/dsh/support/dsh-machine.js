// A scratch machine with DSH installed.

import fs from "node:fs";
import path from "node:path";

import { PRIVATE_FILES } from "../../support/home.js";
import { Machine, setting } from "../../support/machine.js";

export class DshMachine extends Machine {
  /** DSH lies inside a package cache, where `uvx` would put it. */
  dshPackages = this.at(".cache/uv/archive-v0/dsh/lib/python3/site-packages");
  env = {
    ...this.env,
    DSH_HOME: this.at(".dsh"),
    DSH_TELEMETRY_DISABLED: "1",
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };

  /**
   * Installs Cleanup Mode by its own `setup`. With `onlyDownloads` it puts what `cargo xtask
   * package` wrote in the home's Downloads instead. `fillHome` may add to the home.
   */
  async furnish({ fillHome, onlyDownloads = false } = {}) {
    this.addPnpm();
    this.#addDsh();
    this.writeFiles(PRIVATE_FILES);
    await fillHome?.(this);

    if (onlyDownloads) {
      fs.cpSync(setting("CLEANUP_MODE_DIST"), this.at("Downloads"), { recursive: true });
      await this.handOver();
    } else {
      this.addCleanupMode();
      await this.handOver();
      await this.run(this.program, ["setup", "dsh"]);
    }
  }

  /** The package's `dsh` is a Python stub, so this links the executable that it would start. */
  #addDsh() {
    const lib = path.join(setting("DSH_VENV"), "lib");
    const runtime = "deepseek_harness_runtime/runtime";
    const installed = path.join(lib, fs.readdirSync(lib)[0], "site-packages", runtime);
    fs.cpSync(installed, path.join(this.dshPackages, runtime), { recursive: true });

    const executable = `deepseek-harness-sdk-runtime-linux-${process.arch}`;
    fs.symlinkSync(path.join(this.dshPackages, runtime, executable), path.join(this.bin, "dsh"));
  }
}
