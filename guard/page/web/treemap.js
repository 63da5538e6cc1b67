// A map of the rows by folder, one level at a time.

/** @import { View } from "./types.js" */

import { button, element, sizeText, word } from "page/dom.js";

const MOST_TILES = 150;

/**
 * @typedef {{ name: string, bytes: number, byTier: Map<string, number>, children: Map<string, Place> }} Place
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 */

/**
 * @param {string} name
 * @returns {Place}
 */
const emptyPlace = (name, bytes = 0) => ({ name, bytes, byTier: new Map(), children: new Map() });

/**
 * Builds the tree of folders from the rows' paths.
 *
 * @param {View} view
 */
function treeOf({ rows, items }) {
  const top = emptyPlace("");
  for (const { names, bytes, item } of rows) {
    const tier = items[item]?.tier;
    let place = top;
    for (const name of names) {
      const child = place.children.get(name) ?? emptyPlace(name);
      place.children.set(name, child);
      if (tier) child.byTier.set(tier, (child.byTier.get(tier) ?? 0) + (bytes ?? 0));
      place = child;
    }
    place.bytes += bytes ?? 0;
  }
  addUpFolders(top);
  return top;
}

/**
 * Makes each folder at least as large as its children. It does not recurse, since a tree can be
 * thousands of levels deep.
 *
 * @param {Place} top
 */
function addUpFolders(top) {
  const parentsFirst = [top];
  for (const place of parentsFirst) {
    for (const child of place.children.values()) parentsFirst.push(child);
  }
  for (const place of parentsFirst.reverse()) {
    place.bytes = Math.max(place.bytes, bytesOf([...place.children.values()]));
  }
}

/** @param {Place[]} places */
const bytesOf = (places) => places.reduce((sum, place) => sum + place.bytes, 0);

/**
 * Halves the list by weight and the box along its longer side, which keeps tiles near to square.
 *
 * @param {Place[]} places Largest first.
 * @param {Box} box
 * @returns {[Place, Box][]}
 */
function layOut(places, box) {
  if (places.length < 2) return places.map((place) => [place, box]);
  const total = bytesOf(places);
  let count = 1;
  while (count < places.length - 1 && bytesOf(places.slice(0, count + 1)) <= total / 2) count++;
  const share = bytesOf(places.slice(0, count)) / total;
  const [start, side] =
    box.width > box.height
      ? /** @type {const} */ (["x", "width"])
      : /** @type {const} */ (["y", "height"]);
  const first = { ...box, [side]: box[side] * share };
  const second = { ...box, [start]: box[start] + first[side], [side]: box[side] - first[side] };
  return [...layOut(places.slice(0, count), first), ...layOut(places.slice(count), second)];
}

/**
 * Follows `place` down for as long as one child holds all its bytes, and returns the places passed.
 * The map shows such a chain as one tile, like `.cache/pip/http-v2`.
 *
 * @param {Place} place
 */
function chainFrom(place) {
  const chain = [place];
  for (const { children, bytes } of chain) {
    const [only] = children.values();
    if (children.size === 1 && only?.bytes === bytes) chain.push(only);
  }
  return chain;
}

/**
 * Returns a CSS gradient with a band of colour for each tier, as tall as that tier's share.
 *
 * @param {Place} place
 */
function tierBands({ byTier, bytes }) {
  const bands = [];
  let reached = 0;
  for (const [tier, share] of [...byTier].sort()) {
    reached += share;
    bands.push(`var(--${tier}) 0 ${(reached * 100) / bytes}%`);
  }
  return bands.length > 0 ? `linear-gradient(${bands.join()})` : "";
}

/** @param {Place[]} chain */
function labelOf(chain) {
  const path = chain.map((place) => place.name).join("/");
  // The top place has no name, and must not put a slash before `~` or a drive.
  return path.replace(/^\/(?=~|\w:)/, "") || word("all");
}

/**
 * Draws a folder's largest children, and one tile for all the rest.
 *
 * @param {Place} folder
 * @param {(chain: Place[]) => void} onPick
 */
function drawTiles(folder, onPick) {
  const largest = [...folder.children.values()]
    .filter((child) => child.bytes > 0)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MOST_TILES);
  const isLeaf = largest.length === 0;
  const rest = emptyPlace(isLeaf ? folder.name : word("rest"), folder.bytes - bytesOf(largest));
  if (isLeaf) rest.byTier = folder.byTier;

  const places = rest.bytes > 0 ? [...largest, rest] : largest;
  return layOut(places, { x: 0, y: 0, width: 100, height: 100 }).map(([place, box]) => {
    const chain = chainFrom(place);
    const tile = drawTile(place, labelOf(chain), box);
    tile.disabled = place === rest;
    tile.onclick = () => onPick(chain);
    return tile;
  });
}

/**
 * @param {Place} place
 * @param {string} label
 * @param {Box} box In percent of the map.
 */
function drawTile(place, label, box) {
  const lines = [label, sizeText(place.bytes)];
  const spans = lines.map((line) => element("span", {}, line));
  const tile = element("button", { className: "tile", title: lines.join("\n") }, ...spans);
  Object.assign(tile.style, {
    left: `${box.x}%`,
    top: `${box.y}%`,
    width: `${box.width}%`,
    height: `${box.height}%`,
    backgroundImage: tierBands(place),
  });
  return tile;
}

/** @param {View} view */
function drawLegend({ items }) {
  const tiers = [...new Set(items.flatMap((item) => item.tier ?? []))].sort();
  const chips = tiers.map((tier) =>
    element("span", { className: `chip ${tier}` }, `${tier} ${word(tier.toLowerCase())}`),
  );
  return element("div", { className: "bar" }, ...chips);
}

/**
 * @param {View} view
 * @param {(folder: string[]) => void} onZoom Gets the names on the way to the folder now shown.
 */
export function drawTreemap(view, onZoom) {
  const trail = element("nav", { className: "bar", ariaLabel: word("map") });
  const area = element("div", { className: "map" });

  /** @param {Place[][]} steps A chain for each zoom so far. */
  function zoom(steps, takesFocus = true) {
    const crumbs = steps.map((chain, index) =>
      button(labelOf(chain), () => zoom(steps.slice(0, index + 1))),
    );
    trail.replaceChildren(...crumbs);
    if (takesFocus) crumbs.at(-1)?.focus();

    const places = steps.flat();
    const folder = places.at(-1) ?? emptyPlace("");
    area.replaceChildren(...drawTiles(folder, (chain) => zoom([...steps, chain])));
    onZoom(places.slice(1).map((place) => place.name));
  }

  zoom([chainFrom(treeOf(view))], false);
  return element("section", {}, trail, area, drawLegend(view));
}
