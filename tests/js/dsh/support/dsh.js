// A real `dsh web` on a scratch machine, with the scripted model behind it and a page before it.

import { once } from "node:events";
import fs from "node:fs";

import { messagesFormat } from "../../support/formats/messages.js";
import { startModel } from "../../support/model.js";
import { Chat } from "./chat.js";
import { Page } from "./page.js";

export class Dsh {
  #process;

  /** `patch` is a list of rows to lay over the profile. */
  static async start(machine, { env, patch = [] } = {}) {
    const dsh = new Dsh();
    dsh.machine = machine;
    dsh.model = await startModel(messagesFormat, {
      chatHeader: "x-deepseek-harness-session-id",
      // DSH's only other request is for the chat's title.
      otherReply: "Title",
    });

    const patchFile = await machine.addFile("patch.yml", JSON.stringify(patch));
    dsh.#process = machine.spawn("dsh", ["web", "--patch", patchFile, "--no-open", "--port", "0"], {
      DEEPSEEK_BASE_URL: dsh.model.url,
      DEEPSEEK_API_KEY: "scripted",
      DSH_PERMISSION_MODE: "danger-full-access",
      ...env,
    });
    try {
      dsh.address = await printedAddress(dsh.#process);
      dsh.page = await Page.open(dsh.address);
      return dsh;
    } catch (error) {
      await dsh.stop();
      throw error;
    }
  }

  /** Opens a new chat with the person's first words. */
  async chat(words, preset = "cleanup") {
    const request = { cwd: this.machine.home, agentPreset: preset };
    const { sessionId } = await this.page.call("session/create", { request });
    const chat = new Chat(this, sessionId);
    await chat.personSays(words);
    return chat;
  }

  /** What the settings page shows on a preset's card. */
  async presetCard(id) {
    const { presets } = await this.page.call("agentPresets/list");
    return presets.find((preset) => preset.id === id);
  }

  /** The ids of this DSH's own children that run `cleanup-mode SUBCOMMAND`. */
  sidecars(subcommand) {
    const { pid } = this.#process;
    const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g);
    return (children ?? []).map(Number).filter((child) => argumentsOf(child)[1] === subcommand);
  }

  async stop() {
    this.page?.close();
    this.model.close();
    if (this.#process.kill()) await once(this.#process, "exit");
  }
}

function printedAddress(child) {
  return new Promise((resolve, reject) => {
    let output = "";
    const collect = (text) => {
      output += text;
      const address = output.match(/http:\/\/127\.0\.0\.1:\S+(?=\s)/);
      if (address) resolve(address[0]);
    };
    child.stdout.on("data", collect);
    child.stderr.on("data", collect);
    child.on("error", reject);
    child.on("exit", () => reject(new Error(`dsh ended before it was ready:\n${output}`)));
  });
}

function argumentsOf(pid) {
  try {
    return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
  } catch {
    return []; // It has just ended.
  }
}
