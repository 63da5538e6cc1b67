// Fills a scratch home's caches by having the real npm, pip and cargo each download a package.
// The packages are made here and served on loopback, so no registry is needed.

import { randomBytes } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { sha256 } from "../../support/files.js";
import { serve } from "../../support/loopback.js";
import { run, setting } from "../../support/machine.js";

export async function fillDeveloperCaches(machine) {
  const downloads = new Map();
  const server = await serve((request, response) => {
    const body = downloads.get(request.url);
    // pip keeps only what it is told that it may keep.
    response.writeHead(body ? 200 : 404, { "cache-control": "max-age=86400" }).end(body);
  });
  const workshop = {
    folder: path.join(machine.root, "workshop"),
    publish(name, body) {
      downloads.set(`/${name}`, body);
      return `${server.url}/${name}`;
    },
    run: (program, args, cwd) => run(program, args, { cwd, env: toolEnvironment(machine) }),
  };
  try {
    await Promise.all([npmInstall(workshop), pipDownload(workshop), cargoFetch(workshop)]);
  } finally {
    server.close();
  }
}

/** The scratch home, with the real machine's toolchains. */
function toolEnvironment(machine) {
  return {
    PATH: process.env.PATH,
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.homedir(), ".rustup"),
    HOME: machine.home,
    TMPDIR: machine.env.TMPDIR,
  };
}

async function npmInstall(workshop) {
  const source = writeTree(workshop, "npm-package", {
    "package/package.json": JSON.stringify({ name: "ballast", version: "1.0.0" }),
    "package/ballast.bin": ballast(),
  });
  const url = workshop.publish("ballast-1.0.0.tgz", await tarball(source, "package"));

  const project = writeTree(workshop, "npm-project", { "package.json": "{}" });
  const loopbackOnly = ["--no-audit", "--no-fund", "--no-update-notifier"];
  await workshop.run("npm", ["install", ...loopbackOnly, "--allow-remote=all", url], project);
}

async function pipDownload(workshop) {
  const python = path.join(setting("DSH_VENV"), "bin/python");
  const info = "ballast-1.0.0.dist-info";
  const source = writeTree(workshop, "pip-package", {
    [`${info}/METADATA`]: "Metadata-Version: 2.1\nName: ballast\nVersion: 1.0.0\n",
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "ballast.bin": ballast(),
  });
  const wheel = "ballast-1.0.0-py3-none-any.whl";
  await workshop.run(python, ["-m", "zipfile", "-c", wheel, info, "ballast.bin"], source);
  const url = workshop.publish(wheel, fs.readFileSync(path.join(source, wheel)));

  const loopbackOnly = ["--no-index", "--disable-pip-version-check", "--trusted-host=127.0.0.1"];
  await workshop.run(python, ["-m", "pip", "download", ...loopbackOnly, "-d", "out", url], source);
}

async function cargoFetch(workshop) {
  const manifest = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
  const source = writeTree(workshop, "cargo-package", {
    "ballast-1.0.0/Cargo.toml": manifest("ballast"),
    "ballast-1.0.0/src/lib.rs": "",
    "ballast-1.0.0/ballast.bin": ballast(),
  });
  const crate = await tarball(source, "ballast-1.0.0");
  const { origin } = new URL(workshop.publish("ballast/1.0.0/download", crate));
  const release = { name: "ballast", vers: "1.0.0", deps: [], features: {}, cksum: sha256(crate) };
  workshop.publish("config.json", JSON.stringify({ dl: origin }));
  workshop.publish("ba/ll/ballast", JSON.stringify(release));

  const project = writeTree(workshop, "cargo-project", {
    ".cargo/config.toml": `[registries.loopback]\nindex = "sparse+${origin}/"\n`,
    "Cargo.toml": `${manifest("shop")}[dependencies]\nballast = { version = "1", registry = "loopback" }\n`,
    "src/lib.rs": "",
  });
  await workshop.run("cargo", ["fetch"], project);
}

/** Random, so that compression leaves each cache a size worth cleaning. */
function ballast() {
  return randomBytes(2 * 1024 * 1024);
}

function writeTree(workshop, name, files) {
  const folder = path.join(workshop.folder, name);
  for (const [relative, content] of Object.entries(files)) {
    const file = path.join(folder, relative);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
  return folder;
}

async function tarball(folder, member) {
  await run("tar", ["-czf", "archive.tgz", member], { cwd: folder });
  return fs.readFileSync(path.join(folder, "archive.tgz"));
}
