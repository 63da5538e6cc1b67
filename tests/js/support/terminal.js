// A person at a terminal.

import { spawn } from "node:child_process";
import { once } from "node:events";

/**
 * Runs a shell line on a terminal of its own, where the person says yes once and then no.
 * `launcher` is the words that start the terminal, such as those of `machine.confined()`.
 */
export async function confirmAtTerminal(launcher, line) {
  const [command, ...args] = launcher;
  const terminal = spawn(command, [...args, "script", "-qec", line, "/dev/null"]);
  let shown = "";
  let answered = 0;
  // Each answer waits for its question, because the program discards what was typed before.
  terminal.stdout.on("data", (text) => {
    shown += text;
    const asked = shown.split("[y/N]").length - 1;
    if (asked > answered) {
      terminal.stdin.write(answered === 0 ? "y\n" : "n\n");
      answered += 1;
    }
  });
  await once(terminal, "exit");
}
