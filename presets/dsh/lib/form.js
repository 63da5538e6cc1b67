// The sidecar's question as MCP carries it: a form with `confirm`, and a box for each tick.

/**
 * @typedef {{ message: string, requestedSchema: { properties: Record<string, { title: string }> } }}
 *   Elicitation
 * @typedef {{ field: string, label: string }} Tick An app, project or model that can be left out.
 * @typedef {{ text: string, ticks: Tick[] }} Form The text is a heading, then the details.
 */

/**
 * @param {Elicitation} elicitation
 * @returns {Form}
 */
export function readForm({ message, requestedSchema }) {
  const fields = Object.entries(requestedSchema.properties).filter(([name]) => name !== "confirm");
  return { text: message, ticks: fields.map(([field, { title }]) => ({ field, label: title })) };
}

/**
 * Says yes to `ticked` alone. Every tick is given, because one that is left out counts as ticked.
 *
 * @param {Form} form
 * @param {Tick[]} ticked
 */
export function fillForm({ ticks }, ticked) {
  const boxes = ticks.map((tick) => [tick.field, ticked.includes(tick)]);
  return { ...Object.fromEntries(boxes), confirm: true };
}
