import { python } from "../support/projects.js";

export default {
  version: "uv --version; python3 --version",
  files: {
    "code/report/pyproject.toml": python.manifest,
    "code/report/report.py": `import idna\nprint(idna.encode("42"))\n`,
    "code/report/.env": "SHOP_PASSWORD=made-up\n",
  },
  use: "cd code/report; uv run --no-python-downloads python -m report | grep 42",
  caches: "echo ~/code/report/.venv; echo ~/code/report/__pycache__",
  precious: ["code/report/uv.lock"],
};
