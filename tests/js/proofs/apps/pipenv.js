import { publishWheel } from "../support/registry.js";

export default {
  version: "pipenv --version",
  files: {
    "code/pipenv/Pipfile": `[[source]]
name = "loopback"
url = "$REGISTRY/pypi"
verify_ssl = false

[packages]
answer = "==1.0"
`,
    "code/pipenv/.env": "PYPI_PASSWORD=made-up\n",
  },
  setUp: publishWheel(),
  use: "cd code/pipenv; pipenv lock; pipenv sync",
  works: "cd code/pipenv; pipenv run python -c 'import answer'",
  caches: "echo ~/.cache/pipenv",
  precious: [".local/share/virtualenvs", "code/pipenv/Pipfile.lock"],
};
