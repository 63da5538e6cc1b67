import { ballast } from "../support/registry.js";

const release = {
  name: "shop/answer",
  version: "1.0.0",
  dist: { type: "zip", url: "$REGISTRY/composer/answer.zip" },
  autoload: { files: ["answer.php"] },
};
const check = (folder) =>
  `php -r 'require "${folder}/vendor/autoload.php"; echo answer();' | grep 42`;

export default {
  version: "composer --version | cut -d ' ' -f -3",
  files: {
    ".config/composer/config.json": {
      config: { "secure-http": false },
      repositories: [{ type: "composer", url: "$REGISTRY/composer" }, { "packagist.org": false }],
    },
    ".config/composer/auth.json": { bearer: { "php.example.invalid": "made-up" } },
    "code/composer/composer.json": { require: { "shop/answer": "1.0.0" } },
  },
  served: {
    "composer/packages.json": { packages: { "shop/answer": { "1.0.0": release } } },
    "composer/answer/answer.php": "<?php function answer() { return 42; }\n",
  },
  setUp: `
    cd $REGISTRY_FOLDER/composer
    ${ballast("answer/ballast.bin")}
    python3 -m zipfile -c answer.zip answer
    composer --no-interaction global require shop/answer`,
  use: `cd code/composer; rm -rf vendor; composer --no-interaction install; ${check(".")}`,
  works: `${check(".config/composer")}; ${check("code/composer")}`,
  caches: "composer --no-interaction config --global cache-dir",
  precious: [".config/composer/vendor", "code/composer/composer.lock"],
  dependencies: ["code/composer/vendor"],
};
