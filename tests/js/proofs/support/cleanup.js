// Cleanup Mode, used by a person who agrees to everything. Call these within `machine.asUser`.

import { connect } from "../../support/client.js";
import { LIMITS } from "../../support/machine.js";

/** The items proposed in the default places, and in the folder of projects if there is one. */
export async function discover(machine, projects) {
  const searches = projects ? [[], [projects]] : [[]];
  const items = new Map();
  for (const paths of searches) {
    const { stdout } = await machine.run("cleanup-mode", ["discover", "--json", ...paths]);
    for (const item of JSON.parse(stdout).items) items.set(item.id, item);
  }
  return [...items.values()];
}

export function pathsOf(items) {
  return items.flatMap((item) => item.targets.map((target) => target.path));
}

/** Plans the items, trashes them and empties them from the trash. Returns the whole report. */
export async function clean(machine, items, projects) {
  // The offer to empty the trash is declined, so that `purge` is what does it.
  let isPurging = false;
  const agrees = (question) => isPurging || !question.includes("cannot be recovered");
  const { client, call } = await connect(machine.confined("cleanup-mode", "mcp"), agrees);
  const use = (tool, input) => call(tool, input, { timeout: LIMITS.timeout });
  try {
    // A server plans only the ids that it has found itself.
    await use("clean_discover", {});
    if (projects) await use("clean_discover", { paths: [projects] });
    const { session } = await use("clean_plan", { ids: items.map((item) => item.id) });
    await use("clean_apply", { session });

    isPurging = true;
    await use("clean_purge", { session, tiers: ["L1", "L2"] });
    const { stdout } = await machine.run("cleanup-mode", ["report", "--json", session]);
    return JSON.parse(stdout);
  } finally {
    await client.close();
  }
}
