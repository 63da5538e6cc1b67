// A registry on loopback, for the programs whose own registry a test machine may not reach.

import fs from "node:fs/promises";
import path from "node:path";

import { serve } from "../../support/loopback.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json" };

export function serveFolder(folder) {
  return serve(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const file = path.join(folder, pathname.replace(/\/$/, "/index.html"));
    const body = await fs.readFile(file).catch(() => null);
    if (!body) return response.writeHead(404).end();
    response.writeHead(200, {
      "cache-control": "max-age=86400",
      "content-length": body.length,
      "content-type": TYPES[path.extname(file)] ?? "application/octet-stream",
    });
    response.end(body);
  });
}

/** A script that writes a file large enough to matter, and random so that compression keeps it so. */
export function ballast(file) {
  return `head -c 1M /dev/urandom > ${file}`;
}

/** A script that publishes a jar in the Maven repository at `$REGISTRY/maven`. */
export function publishJar(group, artifact, version) {
  const pom = `<project><modelVersion>4.0.0</modelVersion><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version></project>`;
  const folder = `$REGISTRY_FOLDER/maven/${group.replaceAll(".", "/")}/${artifact}/${version}`;
  return `(
    mkdir -p ${folder} && cd ${folder}
    echo '${pom}' > ${artifact}-${version}.pom
    ${ballast("ballast.bin")}
    python3 -m zipfile -c ${artifact}-${version}.jar ballast.bin
    for file in *.pom *.jar; do sha1sum $file | cut -c -40 > $file.sha1; done
  )`;
}

/**
 * A script that publishes the module `answer` in the Python index at `$REGISTRY/pypi`. pip keeps only
 * what a server says that it may keep, which a mirror of PyPI need not say.
 */
export function publishWheel() {
  const info = "answer-1.0.dist-info";
  const wheel = "answer-1.0-py3-none-any.whl";
  return `(
    mkdir -p $REGISTRY_FOLDER/pypi/answer/${info} && cd $REGISTRY_FOLDER/pypi/answer
    printf 'Metadata-Version: 2.1\\nName: answer\\nVersion: 1.0\\n' > ${info}/METADATA
    printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' > ${info}/WHEEL
    touch ${info}/RECORD answer.py
    ${ballast("ballast.bin")}
    python3 -m zipfile -c ${wheel} ${info} answer.py ballast.bin
    echo '<!DOCTYPE html><a href="${wheel}">${wheel}</a>' > index.html
  )`;
}
