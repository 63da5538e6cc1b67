// Yarn 1, and Yarn 4 with Plug'n'Play, whose project needs an install after the cleanup (L2).

import { node } from "../support/projects.js";

export default {
  version: "yarn --version; yarn-berry --version",
  files: {
    ".yarnrc": "disable-self-update-check true\n",
    ".yarnrc.yml": `enableTelemetry: false
npmRegistryServer: "\${npm_config_registry}"
npmRegistries: { "//npm.example.invalid": { npmAuthToken: made-up } }
`,
    "code/yarn/package.json": node.manifest,
    "code/berry/package.json": node.manifest,
  },
  setUp: `yarn global add --registry "$npm_config_registry" --prefix ~/.yarn semver@7.7.2`,
  use: `
    cd ~/code/yarn; yarn install --force --registry "$npm_config_registry"
    cd ~/code/berry; yarn-berry install; yarn-berry node ${node.check}`,
  works: `.yarn/bin/semver 1.0.0; cd code/yarn; node ${node.check}`,
  caches: "yarn cache dir; cd code/berry; yarn-berry config get globalFolder",
  precious: [".config/yarn/global", "code/yarn/yarn.lock", "code/berry/yarn.lock"],
  dependencies: ["code/yarn/node_modules"],
};
