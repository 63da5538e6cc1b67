import { node } from "../support/projects.js";

export default {
  version: "npm --version",
  files: {
    ".npmrc": "update-notifier=false\naudit=false\n//npm.example.invalid/:_authToken=made-up\n",
    "code/npm/package.json": node.manifest,
  },
  setUp: "npm install --global --prefix ~/.local semver@7.7.2; cd code/npm; npm install",
  use: "npx --yes json5@2.2.3 code/npm/package.json; cd code/npm; npm ci",
  works: `.local/bin/semver 1.0.0; cd code/npm; node ${node.check}`,
  caches: "npm config get cache",
  precious: [".local/lib/node_modules", "code/npm/package-lock.json"],
  dependencies: ["code/npm/node_modules"],
};
