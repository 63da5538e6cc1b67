// A model that does what the test says. It holds each request open until the test gives the reply.

import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { text } from "node:stream/consumers";

import { serve } from "./loopback.js";

/**
 * How one API spells things. Each is a file in formats/.
 *
 * @typedef {object} Format
 * @property {(url: string, request: object) => boolean} isTurn Whether a request is part of the
 *   chat. A host also asks for titles, token counts and the like.
 * @property {(id: string, tool: any, input: any) => object[]} callEvents A reply that calls a tool.
 * @property {(words: string) => object[]} [textEvents] A reply that ends the model's turn.
 * @property {(request: object, id: string) => { text: string, isError?: boolean }} resultOf What
 *   the model was told about a call.
 * @property {boolean} [isWhole] The reply is one JSON body, and not a stream of events.
 */

/**
 * Starts a model on loopback. `nextTurn` waits for a request that is yet to come, so call it before
 * whatever causes the request.
 *
 * @param {Format} format
 * @param {object} [options]
 * @param {string} [options.chatHeader] The header that tells one chat from another.
 * @param {string} [options.otherReply] The reply to a request that is no turn. Without it, 404.
 */
export async function startModel(format, { chatHeader, otherReply } = {}) {
  const turns = new EventEmitter();
  const server = await serve(async (incoming, response) => {
    const request = JSON.parse((await text(incoming)) || "{}");
    const turn = new Turn(format, request, response);
    if (format.isTurn(incoming.url, request)) {
      turns.emit(chatHeader ? incoming.headers[chatHeader] : "only", turn);
    } else if (otherReply) {
      turn.say(otherReply);
    } else {
      response.writeHead(404).end();
    }
  });
  const nextTurn = async (chatId = "only") => (await once(turns, chatId))[0];
  return { ...server, nextTurn };
}

/** One request from the host, and the model's one chance to reply. */
class Turn {
  #format;
  #response;

  constructor(format, request, response) {
    this.#format = format;
    this.request = request;
    this.#response = response;
  }

  /** What the model was told about an earlier tool call. */
  resultOf(callId) {
    return this.#format.resultOf(this.request, callId);
  }

  say(words) {
    this.#send(this.#format.textEvents(words));
  }

  /** Calls a tool, and returns the call's id. */
  call(tool, input) {
    const id = `call_${randomUUID().replaceAll("-", "")}`;
    this.#send(this.#format.callEvents(id, tool, input));
    return id;
  }

  #send(events) {
    if (this.#format.isWhole) {
      this.#response.end(JSON.stringify(events[0]));
      return;
    }
    this.#response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      const name = event.type ? `event: ${event.type}\n` : "";
      this.#response.write(`${name}data: ${JSON.stringify(event)}\n\n`);
    }
    this.#response.end();
  }
}
