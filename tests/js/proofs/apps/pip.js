import { publishWheel } from "../support/registry.js";

const fromLoopback = "--index-url $REGISTRY/pypi --trusted-host 127.0.0.1 answer";

export default {
  version: "pip --version | cut -d ' ' -f 2",
  files: {
    ".config/pip/pip.conf": "[global]\ndisable-pip-version-check = true\n",
    ".netrc": "machine pypi.example.invalid login ana password made-up\n",
  },
  setUp: `${publishWheel()}; pip install --prefix ~/.local ${fromLoopback}`,
  use: `pip download --dest "$(mktemp -d)" ${fromLoopback}`,
  works: "python3 -c 'import answer'",
  caches: "pip cache dir",
  precious: [".local/lib"],
};
