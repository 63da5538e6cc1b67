// An npm registry on loopback, which holds the given tarballs and nothing else.

import fs from "node:fs";
import path from "node:path";

import { serve } from "../../support/loopback.js";
import { run } from "../../support/machine.js";

export async function startRegistry(tarballs) {
  const pages = new Map();
  const server = await serve((request, response) => {
    response.writeHead(pages.has(request.url) ? 200 : 404).end(pages.get(request.url));
  });
  for (const tarball of tarballs) {
    const manifest = JSON.parse(
      (await run("tar", ["-xOf", tarball, "package/package.json"])).stdout,
    );
    const { name, version } = manifest;
    const download = `/${name}/-/${path.basename(tarball)}`;
    const versions = { [version]: { ...manifest, dist: { tarball: server.url + download } } };
    pages.set(download, fs.readFileSync(tarball));
    pages.set(`/${name}`, JSON.stringify({ name, versions, "dist-tags": { latest: version } }));
  }
  return server;
}
