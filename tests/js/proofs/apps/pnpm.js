import { node } from "../support/projects.js";

const pnpmHome = "export PNPM_HOME=~/.local/share/pnpm; PATH=$PATH:$PNPM_HOME/bin";

export default {
  version: "pnpm --version",
  files: {
    ".config/pnpm/config.yaml": "updateNotifier: false\n",
    ".config/pnpm/auth.ini": "//npm.example.invalid/:_authToken=made-up\n",
    "code/pnpm/package.json": node.manifest,
  },
  setUp: `${pnpmHome}; pnpm add --global semver@7.7.2`,
  use: `cd code/pnpm; rm -rf node_modules; pnpm install; node ${node.check}; pnpm dlx json5@2.2.3 package.json`,
  works: `${pnpmHome}; semver 1.0.0; cd code/pnpm; node ${node.check}`,
  caches: "pnpm store path; echo ~/.cache/pnpm",
  // Global packages run from here.
  spared: /\/store\/v\d+\/links\//,
  precious: [".local/share/pnpm/global", "code/pnpm/pnpm-lock.yaml"],
  dependencies: ["code/pnpm/node_modules"],
};
