import { node } from "../support/projects.js";

export default {
  version: "echo npm $(npm --version)",
  files: {
    "code/site/package.json": node.manifest,
    "code/site/.npmrc": "update-notifier=false\naudit=false\n",
    "code/site/.env": "SHOP_PASSWORD=made-up\n",
    "code/site/.gitignore": "node_modules\n.env\n",
  },
  setUp: "cd code/site; npm install; git init; git add .",
  use: `cd code/site; npm ci; node ${node.check}`,
  works: "cd code/site; git diff --exit-code",
  caches: "echo ~/code/site/node_modules",
  precious: ["code/site/package-lock.json", "code/site/.git"],
};
