// What DSH's web page does on the wire: it calls the API, and is sent questions and news.

import { randomUUID } from "node:crypto";
import { EventEmitter, on, once } from "node:events";

import WebSocket from "ws";

/** Emits each of DSH's frames under its type: `waterfall` (a question), `cancel` and `emit`. */
export class Page extends EventEmitter {
  #origin;
  #cookie;
  #socket;
  #clientId;

  /** `address` is the one that `dsh web` prints. */
  static async open(address) {
    const page = new Page();
    const welcome = await fetch(address, { redirect: "manual", headers: { connection: "close" } });
    page.#origin = new URL(address).origin;
    page.#cookie = welcome.headers.get("set-cookie").split(";")[0];
    await page.#subscribe();
    return page;
  }

  async call(method, args = {}) {
    const response = await fetch(`${this.#origin}/api/${method}`, {
      method: "POST",
      // On a busy machine DSH may drop an idle connection just as it is used again.
      headers: { cookie: this.#cookie, "content-type": "application/json", connection: "close" },
      body: JSON.stringify({
        type: "client-request",
        rpcId: randomUUID(),
        method,
        payload: { args },
      }),
    });
    const { result } = await response.json();
    if (!result.ok) throw new Error(`${method}: ${result.error.message}`);
    return result.value;
  }

  /** `pendingOutcome` may be a promise, for a person who does something else first. */
  async answer(eventId, pendingOutcome) {
    const outcome = await pendingOutcome;
    await this.call("$events/result", { clientId: this.#clientId, eventId, outcome });
  }

  /** Opens one of DSH's streams, and gives each of its frames. */
  async *stream(endpoint, args) {
    const streamId = randomUUID();
    const messages = on(this.#socket, "message");
    this.#socket.send(JSON.stringify({ type: "open", streamId, endpoint, payload: { args } }));
    for await (const [data] of messages) {
      const message = JSON.parse(data);
      if (message.streamId !== streamId) continue;
      if (!message.value) throw new Error(`${endpoint}: ${data}`);
      yield message.value;
    }
  }

  close() {
    this.#socket.terminate();
  }

  async #subscribe() {
    const headers = { cookie: this.#cookie };
    this.#socket = new WebSocket(`${this.#origin}/api/remote.mux`, { headers });
    this.#socket.on("message", (data) => {
      const frame = JSON.parse(data).value;
      if (frame) this.emit(frame.type, frame);
    });
    await once(this.#socket, "open");

    const open = { type: "open", streamId: "events", endpoint: "$events", payload: { args: {} } };
    this.#socket.send(JSON.stringify(open));
    [{ clientId: this.#clientId }] = await once(this, "ready");
  }
}
