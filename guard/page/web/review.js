// The page with a server behind it: choosing, the questions, and the history.

/** @import { Row, Selection, View, Work } from "./types.js" */

import { button, element, page, sizeText, word } from "page/dom.js";
import { drawView } from "page/view.js";

const POLL_MS = 150;
const KEEP_ALIVE_MS = 30_000;

const notice = element("p", { role: "alert" });

/**
 * Sends a request to the server. A refusal becomes an error in the person's words.
 *
 * @param {string} verb
 * @param {object} [body]
 */
async function ask(verb, body = {}, key = sessionStorage.getItem("token") ?? "") {
  const request = { method: "POST", headers: { Authorization: key }, body: JSON.stringify(body) };
  const response = await fetch(`/${verb}`, request).catch(() => undefined);
  if (!response?.ok) throw new Error(word(response ? "turned-away" : "closed"));
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** @param {HTMLElement} main */
const present = (main) => document.body.replaceChildren(notice, main);

function closeButton() {
  return button(word("close"), async () => {
    await ask("close");
    present(element("main", {}, word("closed")));
  });
}

async function showHistory() {
  /** @type {{ session: string, summary: string }[]} */
  const runs = (await ask("history")).runs;
  const lines = runs.map(({ session, summary }) =>
    element(
      "li",
      { className: "bar" },
      button(session, () => showRun(session)),
      summary,
    ),
  );
  const header = element(
    "header",
    { className: "bar" },
    element("h1", {}, word("history")),
    closeButton(),
  );
  present(
    element("main", {}, header, runs.length > 0 ? element("ul", {}, ...lines) : word("no-runs")),
  );
}

/** @param {string} session */
async function showRun(session) {
  /** @type {View} */
  const view = await ask("view", { session });
  const ticked = new Set(view.rows.filter((row) => row.canTick));
  const actions = actionButtons(view, (verb) => act(verb, session, [...ticked]));
  const tally = element("output");

  /** @type {Selection} */
  const selection = {
    ticked,
    onChange() {
      const bytes = [...ticked].reduce((sum, row) => sum + (row.bytes ?? 0), 0);
      tally.textContent = `${word("chosen")} ${ticked.size} · ${sizeText(bytes)}`;
      for (const action of actions) action.disabled = ticked.size === 0;
    },
  };
  if (view.canApply) selection.protect = (row) => ask("protect", { session, keys: [keyOf(row)] });
  selection.onChange();

  const controls = [tally, ...actions, button(word("history"), showHistory), closeButton()];
  present(drawView(view, controls, selection));
}

/**
 * @param {View} view
 * @param {(verb: string) => unknown} onPress
 */
function actionButtons(view, onPress) {
  if (view.canApply) return [button(word("apply"), () => onPress("apply"), "primary")];
  return [
    button(word("restore"), () => onPress("restore"), "primary"),
    button(word("purge"), () => onPress("purge"), "danger"),
  ];
}

/**
 * Applies, restores or purges the rows, and then shows the run as it has become.
 *
 * @param {string} verb
 * @param {string} session
 * @param {Row[]} rows
 */
async function act(verb, session, rows) {
  notice.textContent = "";
  await ask(verb, { session, keys: rows.map(keyOf) });
  await followWork();
  await showRun(session);
}

/**
 * Returns what the server knows a row by.
 *
 * @param {Row} row
 */
const keyOf = ({ item, target }) => ({ item, target });

/** Puts each question to the person, and shows the progress, until the work is over. */
async function followWork() {
  const text = element("pre", { id: "question", tabIndex: 0 });
  const choices = element("div", { className: "bar" });
  const dialog = element("dialog", { ariaLabel: word("question") }, text, choices);
  const stop = button(word("stop"), () => ask("stop"));
  document.body.append(dialog);
  for (;;) {
    /** @type {Work} */
    const { question, progress, isOver, message } = await ask("work");
    if (isOver) {
      dialog.remove();
      notice.textContent = message ?? "";
      return;
    }
    if (!dialog.open) dialog.showModal();
    text.textContent = question?.text ?? progress ?? "";
    if (question) {
      const yes = await waitForAnswer(dialog, choices, question.isIrreversible);
      choices.replaceChildren(stop);
      await ask("answer", { number: question.number, yes });
    } else {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  }
}

/**
 * Offers yes and no, and waits for one. "No" has the focus, and Escape is no.
 *
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} choices
 * @param {boolean} isIrreversible
 * @returns {Promise<boolean>}
 */
function waitForAnswer(dialog, choices, isIrreversible) {
  return new Promise((resolve) => {
    const no = button(word("no"), () => resolve(false));
    const yes = button(word("yes"), () => resolve(true), isIrreversible ? "danger" : "primary");
    // The second half of a double click must not answer the next question.
    yes.disabled = true;
    setTimeout(() => (yes.disabled = false), isIrreversible ? 1000 : 400);
    dialog.oncancel = () => resolve(false);
    choices.replaceChildren(no, yes);
    no.focus();
  });
}

export async function startReview() {
  addEventListener("unhandledrejection", ({ reason }) => {
    document.querySelector("dialog")?.remove();
    notice.textContent = reason.message;
  });
  present(element("main"));
  const secret = location.hash.slice(1);
  history.replaceState(null, "", "/");
  if (secret) sessionStorage.setItem("token", (await ask("enter", {}, secret)).token);
  setInterval(() => ask("work").catch(() => {}), KEEP_ALIVE_MS);
  // After a reload a question may still be open.
  await followWork();
  await (page.session ? showRun(page.session) : showHistory());
}
