// One environment is in its project and stays. The other is in the cache, and is made again (L2).

import { python } from "../support/projects.js";

const manifest = `${python.manifest}[tool.poetry]\npackage-mode = false\n`;

export default {
  version: "poetry --version",
  files: {
    ".config/pypoetry/config.toml":
      "[keyring]\nenabled = false\n[virtualenvs.options]\nno-pip = true\n",
    ".config/pypoetry/auth.toml": `[pypi-token]\nshop = "made-up"\n`,
    "code/poetry/pyproject.toml": manifest,
    "code/poetry/poetry.toml": "[virtualenvs]\nin-project = true\n",
    "code/poetry-cached/pyproject.toml": manifest,
  },
  setUp: "cd code/poetry; poetry install",
  use: `cd code/poetry-cached; poetry install; poetry run python ${python.check}`,
  works: `code/poetry/.venv/bin/python ${python.check}`,
  caches: "poetry config cache-dir",
  precious: ["code/poetry/poetry.lock"],
  dependencies: ["code/poetry/.venv"],
};
