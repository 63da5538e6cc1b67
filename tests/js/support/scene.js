// The small home that most tests of a single tool start from.

import { Machine } from "./machine.js";

export const CACHE = ".cache/pip/http-v2/a/body";

/**
 * Makes a test function that runs `body` on a fresh machine. Its home has one cache, two equal
 * documents, and whatever `fillHome` adds.
 */
export function onMachine(body, fillHome) {
  return async (t) => {
    const machine = await Machine.create();
    try {
      const thesis = "Three years of work.\n".repeat(100);
      machine.writeFiles({ [CACHE]: "wheel", "论文.md": thesis, "copy.md": thesis });
      fillHome?.(machine);
      await machine.handOver();
      await body(machine, t);
    } finally {
      // Added last, so that it runs once the body's own hooks have stopped their servers.
      t.after(() => machine.remove());
    }
  };
}
