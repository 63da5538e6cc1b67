import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { filesUnder } from "../support/files.js";
import { run } from "../support/machine.js";
import { CACHE, onMachine } from "../support/scene.js";
import { startSshd } from "../support/sshd.js";
import { confirmAtTerminal } from "../support/terminal.js";

/** Both hosts are on the one real volume, so it is their thresholds that make one of them low. */
async function survey(low, fine, t) {
  const servers = [await startSshd(low, "low"), await startSshd(fine, "fine")];
  t.after(() => servers.forEach((server) => server.stop()));
  const config = path.join(low.root, "ssh_config");
  const inventory = path.join(low.root, "hosts");
  fs.writeFileSync(config, servers.map((server) => server.config).join(""));
  fs.writeFileSync(
    inventory,
    "low cleanup_mode_min_free_percent=100\nfine cleanup_mode_min_free_percent=0\n",
  );
  const env = {
    ...process.env,
    LC_ALL: "C.UTF-8",
    ANSIBLE_SSH_ARGS: `-F ${config}`,
    ANSIBLE_SSH_TRANSFER_METHOD: "piped",
    ANSIBLE_PIPELINING: "1",
    ANSIBLE_PYTHON_INTERPRETER: "/usr/bin/python3",
  };
  const play = async (...flags) => {
    const source = `cleanup_mode_source=${process.env.CLEANUP_MODE_BIN}`;
    const args = ["-i", inventory, "-e", source, ...flags, "ansible/survey.yml"];
    const { stdout } = await run("ansible-playbook", args, { env }).catch((error) =>
      assert.fail(error.stdout + error.stderr),
    );
    return JSON.parse(stdout.match(/"msg": (\[.*?\n {4}\])/s)[1]);
  };

  const files = () => filesUnder([low.home, fine.home]);
  const before = files();
  assert.deepEqual(await play("--check", "-e", "cleanup_mode_lang=zh"), [
    "low: 检查模式下不做测量",
    "fine: 检查模式下不做测量",
  ]);
  assert.deepEqual(files(), before);

  const [finding, line, other] = await play();
  assert.match(finding, /^low: low on .* can go/);
  assert.equal(other, "fine: no volume is low");
  assert.ok(before.every((file) => fs.existsSync(file)));

  assert.match(line, /^ssh -t low '.*\.local\/bin\/cleanup-mode .* apply /);
  await confirmAtTerminal(["env"], line.replace("ssh", `ssh -F ${config}`));
  assert.deepEqual(
    [low, fine].map((host) => fs.existsSync(host.at(CACHE))),
    [false, true],
  );
}

test(
  "check mode changes nothing, a run sums up both hosts, and its line applies the manifest",
  onMachine((low, t) => onMachine((fine) => survey(low, fine, t))(t)),
);
