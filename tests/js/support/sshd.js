// An sshd on loopback, whose every login lands on one scratch machine.

import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { serve } from "./loopback.js";

/** Returns the lines of an `ssh_config` that lead to it as `name`, and a way to stop it. */
export async function startSshd(machine, name) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "cleanup-mode-sshd-"));
  const hostKey = path.join(folder, "host");
  const userKey = path.join(folder, "user");
  const settings = path.join(folder, "config");
  for (const key of [hostKey, userKey]) {
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  }
  const spare = await serve();
  const { port } = new URL(spare.url);
  spare.close();

  const login = ['SSH_CONNECTION="$SSH_CONNECTION"', "sh", "-c", '"$SSH_ORIGINAL_COMMAND"'];
  const lines = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${hostKey}`,
    `AuthorizedKeysFile ${userKey}.pub`,
    "AuthenticationMethods publickey",
    "StrictModes no",
    "UsePAM yes",
    "PidFile none",
    `ForceCommand exec ${machine.confined(...login).join(" ")}`,
  ];
  fs.writeFileSync(settings, lines.join("\n"));
  // As root it will not start without this.
  if (process.getuid() === 0) fs.mkdirSync("/run/sshd", { recursive: true });
  const sshd = spawn("/usr/sbin/sshd", ["-D", "-e", "-f", settings]);
  await new Promise((resolve, reject) => {
    let log = "";
    sshd.stderr.on("data", (text) => {
      log += text;
      if (log.includes("listening")) resolve();
    });
    sshd.on("error", reject).on("exit", () => reject(new Error(log)));
  });

  const knownHosts = path.join(folder, "known");
  fs.writeFileSync(knownHosts, `[127.0.0.1]:${port} ${fs.readFileSync(`${hostKey}.pub`)}`);
  return {
    config: [
      `Host ${name}`,
      "HostName 127.0.0.1",
      `Port ${port}`,
      `IdentityFile ${userKey}`,
      "IdentitiesOnly yes",
      `UserKnownHostsFile ${knownHosts}\n`,
    ].join("\n"),
    stop() {
      sshd.kill();
      fs.rmSync(folder, { recursive: true });
    },
  };
}
