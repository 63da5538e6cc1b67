// The layout that a scan and a run share.

/** @import { Selection, View } from "./types.js" */

import { element, word } from "page/dom.js";
import { Table } from "page/table.js";
import { drawTreemap } from "page/treemap.js";

/**
 * Draws the figures, and below them the map and the table side by side.
 *
 * @param {View} view
 * @param {Node[]} [controls] What stands beside the title.
 * @param {Selection} [selection]
 */
export function drawView(view, controls = [], selection = undefined) {
  const table = new Table(view, selection);
  const map = drawTreemap(view, (folder) => table.narrowTo(folder));
  const meters = (view.disk ?? []).map(({ label, used, total }) =>
    element("label", {}, label, element("meter", { max: total, value: used })),
  );
  const refused = view.refused?.length
    ? element("details", {}, element("summary", {}, word("left-out")), drawList(view.refused))
    : undefined;
  return element(
    "main",
    {},
    element("header", { className: "bar" }, element("h1", {}, view.title), ...controls),
    drawList(view.figures, "figures"),
    element("div", {}, ...meters),
    element("div", { className: "sides" }, map, table.section),
    refused,
  );
}

/** @param {string[]} lines */
function drawList(lines, className = "") {
  return element("ul", { className }, ...lines.map((line) => element("li", {}, line)));
}
