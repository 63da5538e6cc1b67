import { spawn } from "node:child_process";
import { once } from "node:events";

import { Machine } from "../../proofs/support/machine.js";

export const CACHE = ".cache/pip/http-v2/a/body";

/** A test on a fresh machine with one cache and two equal documents, and whatever `furnish` adds. */
export function onMachine(body, furnish) {
  return async (t) => {
    const machine = await Machine.create();
    const thesis = "Three years of work.\n".repeat(100);
    machine.addFiles(machine.home, { [CACHE]: "wheel", "论文.md": thesis, "copy.md": thesis });
    furnish?.(machine);
    await machine.asUser(() => body(machine, t)).finally(() => machine.remove());
  };
}

/**
 * Runs a shell line on a terminal of its own, where the person says yes once and then no. Each answer waits for its
 * question, because the program discards what was typed before.
 */
export async function confirmAtTerminal([command, ...args], line) {
  const terminal = spawn(command, [...args, "script", "-qec", line, "/dev/null"]);
  let shown = "";
  let answered = 0;
  terminal.stdout.on("data", (text) => {
    shown += text;
    if (shown.split("[y/N]").length - 1 > answered) {
      terminal.stdin.write(answered === 0 ? "y\n" : "n\n");
      answered += 1;
    }
  });
  await once(terminal, "exit");
}
