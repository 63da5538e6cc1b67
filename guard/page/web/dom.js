// The data and words of the page, and small helpers to draw with.

/** @import { Page } from "./types.js" */

/** @type {Page} */
export const page = JSON.parse(document.getElementById("data")?.textContent ?? "");

/** @param {string} key */
export const word = (key) => page.words[key] ?? key;

/**
 * Makes an element. A string among the children becomes text, never markup.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string | false | undefined)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export const button = (label, onclick, className = "") =>
  element("button", { onclick, className }, label);

/** @param {number | null} bytes */
export function sizeText(bytes) {
  if (bytes === null) return word("unknown");
  const power = Math.min(5, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return power === 0
    ? `${bytes} B`
    : `${(bytes / 1024 ** power).toFixed(1)} ${"KMGTP"[power - 1]}iB`;
}
