import { python } from "../support/projects.js";

export default {
  version: "uv --version",
  files: {
    ".config/uv/uv.toml": `python-downloads = "never"\n`,
    "code/uv/pyproject.toml": python.manifest,
  },
  setUp: `
    uv auth login pypi.example.invalid --username ana --password made-up
    uv tool install pyflakes==3.4.0`,
  use: `cd code/uv; uv sync --reinstall; .venv/bin/python ${python.check}`,
  works: `.local/bin/pyflakes --version; code/uv/.venv/bin/python ${python.check}`,
  caches: "uv cache dir",
  precious: [".local/share/uv/credentials", ".local/share/uv/tools", "code/uv/uv.lock"],
  dependencies: ["code/uv/.venv"],
};
