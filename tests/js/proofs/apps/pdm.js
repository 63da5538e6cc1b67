import { python } from "../support/projects.js";

export default {
  version: "pdm --version",
  files: {
    // With `install.cache`, the environment links into the cache's `packages`.
    ".config/pdm/config.toml": `check_update = false
[install]
cache = true
[repository.shop]
url = "https://pypi.example.invalid/"
username = "ana"
password = "made-up"
`,
    "code/pdm/pyproject.toml": python.manifest,
  },
  use: `cd code/pdm; pdm lock; pdm sync --reinstall; .venv/bin/python ${python.check}`,
  works: `code/pdm/.venv/bin/python ${python.check}`,
  caches: "pdm config cache_dir",
  spared: /\/pdm\/packages\//,
  precious: ["code/pdm/pdm.lock"],
  dependencies: ["code/pdm/.venv"],
};
