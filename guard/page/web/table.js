// The table of rows. It draws a page at a time, so that 50,000 rows are as quick as 50.

/** @import { Row, Selection, View } from "./types.js" */

import { button, element, sizeText, word } from "page/dom.js";

const PAGE_ROWS = 100;

export class Table {
  #view;
  #selection;
  /** Every row, largest first. */
  #rows;
  /** Each item's notes in lower case, to search in. */
  #notes;
  #hasResults;

  /** @type {string[]} The folder that the map has zoomed to. */
  #folder = [];
  /** @type {Row[]} The rows that lie in that folder and match the search. */
  #matching = [];
  /** The index among those of the first row that is drawn. */
  #first = 0;

  #search = element("input", {
    type: "search",
    placeholder: word("search"),
    ariaLabel: word("search"),
    oninput: () => this.#filter(),
  });
  #body = element("tbody");
  #position = element("span", { role: "status", className: "faint" });
  #previous = button(word("previous"), () => this.#drawFrom(this.#first - PAGE_ROWS));
  #next = button(word("next"), () => this.#drawFrom(this.#first + PAGE_ROWS));

  /**
   * @param {View} view
   * @param {Selection} [selection] Without it nothing can be ticked.
   */
  constructor(view, selection) {
    this.#view = view;
    this.#selection = selection;
    this.#rows = view.rows.toSorted((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0));
    this.#notes = view.items.map((item) => item.notes.join("\n").toLowerCase());
    this.#hasResults = view.rows.some((row) => row.result);

    const table = element("table", {}, this.#head(), this.#body);
    this.section = element(
      "section",
      {},
      this.#toolbar(),
      element("div", { className: "rows" }, table),
      element("div", { className: "bar" }, this.#previous, this.#next, this.#position),
    );
  }

  /**
   * Shows only the rows inside a folder.
   *
   * @param {string[]} folder The names on the way to it.
   */
  narrowTo(folder) {
    this.#folder = folder;
    this.#filter();
  }

  #toolbar() {
    const bar = element("div", { className: "bar" }, this.#search);
    if (this.#selection) {
      bar.append(button(word("tick"), () => this.#tickMatching(true)));
      bar.append(button(word("untick"), () => this.#tickMatching(false)));
    }
    return bar;
  }

  #head() {
    const titles = [this.#view.items[0]?.tier ? word("tier") : "", word("item"), word("size")];
    if (this.#selection) titles.unshift(word("chosen"));
    if (this.#hasResults) titles.push(word("result"));
    const cells = titles.map((title) => element("th", { scope: "col" }, title));
    return element("thead", {}, element("tr", {}, ...cells));
  }

  #filter() {
    const wanted = this.#search.value.trim().toLowerCase();
    const itemMatches = this.#notes.map((notes) => notes.includes(wanted));
    this.#matching = this.#rows.filter((row) => {
      if (!this.#folder.every((name, depth) => row.names[depth] === name)) return false;
      if (itemMatches[row.item]) return true;
      return `${row.label} ${row.result ?? ""}`.toLowerCase().includes(wanted);
    });
    this.#drawFrom(0);
  }

  /** @param {number} first */
  #drawFrom(first) {
    const total = this.#matching.length;
    const rows = this.#matching.slice(first, first + PAGE_ROWS);
    this.#first = first;
    this.#body.replaceChildren(...rows.map((row) => this.#drawRow(row)));
    this.#position.textContent = `${Math.min(first + 1, total)}–${first + rows.length} / ${total}`;
    this.#previous.disabled = first === 0;
    this.#next.disabled = first + PAGE_ROWS >= total;
  }

  /** @param {Row} row */
  #drawRow(row) {
    const tier = this.#view.items[row.item]?.tier;
    const checkbox = element("input", {
      type: "checkbox",
      ariaLabel: row.label,
      disabled: !row.canTick,
      checked: this.#selection?.ticked.has(row) ?? false,
    });
    checkbox.onchange = () => this.#tick([row], checkbox.checked);
    return element(
      "tr",
      {},
      this.#selection && element("td", {}, checkbox),
      element("td", {}, tier && element("span", { className: `chip ${tier}` }, tier)),
      element("td", { className: "name" }, this.#labelWithNotes(row, checkbox)),
      element("td", { className: "size" }, sizeText(row.bytes)),
      this.#hasResults && element("td", { className: "result" }, row.result),
    );
  }

  /**
   * @param {Row} row
   * @param {HTMLInputElement} checkbox
   */
  #labelWithNotes(row, checkbox) {
    const notes = [...(this.#view.items[row.item]?.notes ?? []), row.keeper].filter(Boolean);
    if (notes.length === 0) return row.label;

    const paragraphs = notes.map((note) => element("p", { className: "faint" }, note));
    const summary = element("summary", {}, row.label);
    return element("details", {}, summary, ...paragraphs, this.#keepButtons(row, checkbox));
  }

  /**
   * The buttons that keep a row: for this run, or for good.
   *
   * @param {Row} row
   * @param {HTMLInputElement} checkbox
   */
  #keepButtons(row, checkbox) {
    const bar = element("div", { className: "bar" });
    const protect = this.#selection?.protect;
    if (!protect || !row.canTick) return bar;

    const untick = () => {
      checkbox.checked = false;
      this.#tick([row], false);
    };
    if (row.keeper) bar.append(button(word("keep-copy"), untick));
    bar.append(
      button(word("protect"), async () => {
        untick();
        await protect(row);
        row.canTick = false;
        checkbox.disabled = true;
      }),
    );
    return bar;
  }

  /** @param {boolean} isTicked */
  #tickMatching(isTicked) {
    this.#tick(this.#matching, isTicked);
    this.#drawFrom(this.#first);
  }

  /**
   * @param {Row[]} rows
   * @param {boolean} isTicked
   */
  #tick(rows, isTicked) {
    if (!this.#selection) return;
    for (const row of rows) {
      if (!row.canTick) continue;
      if (isTicked) this.#selection.ticked.add(row);
      else this.#selection.ticked.delete(row);
    }
    this.#selection.onChange();
  }
}
