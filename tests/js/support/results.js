// Reads a tool's result as a scripted model must: from JSON, or from the compact text.

const SESSION = /\d{8}-\d{6}-[0-9a-f]{6}/;
/** A row starts with its id. In a run's report the result comes next. */
const ROW = /^[*-] ([0-9a-f]{12}) (?:([a-z_]+) L\d )?[^`\n]*(?:`([^`]*)`)?/gm;
const SUGGESTION = /\*.*id\W+(?:for them all: )?([0-9a-f]{12})$/m;

/** Hosts put words of their own around a result, and its JSON is a line by itself. */
export function resultIn(told) {
  const json = told.match(/^\{".*\}$/m);
  if (json) return JSON.parse(json[0]);

  const suggested = told.match(SUGGESTION);
  return {
    text: told,
    session: told.match(SESSION)?.[0],
    suggested: suggested && { id: suggested[1] },
    items: [...told.matchAll(ROW)].map(([, id, result, path]) => ({ id, result, path })),
  };
}
