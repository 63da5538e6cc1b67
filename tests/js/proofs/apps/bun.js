import { node } from "../support/projects.js";

export default {
  version: "bun --version",
  files: {
    ".bunfig.toml": `telemetry = false
[install.scopes]
shop = { url = "https://npm.example.invalid/", token = "made-up" }
`,
    "code/bun/package.json": node.manifest,
  },
  setUp: "bun add --global semver@7.7.2",
  use: `cd code/bun; rm -rf node_modules; bun install; bun ${node.check}`,
  works: `.bun/bin/semver 1.0.0; cd code/bun; bun --no-install ${node.check}`,
  caches: "cd code/bun; bun pm cache",
  precious: [".bun/install/global", ".bun/bin", "code/bun/bun.lock"],
  dependencies: ["code/bun/node_modules"],
};
