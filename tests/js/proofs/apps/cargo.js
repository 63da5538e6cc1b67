import { rustFiles } from "../support/projects.js";

export default {
  version: "cargo --version",
  files: {
    ".cargo/config.toml": "[build]\njobs = 1\n",
    ".cargo/credentials.toml": `[registries.shop]\ntoken = "made-up"\n`,
    ...rustFiles("code/cargo"),
  },
  setUp: "cargo install --debug --path code/cargo",
  use: "cd code/cargo; cargo run | grep 42",
  works: ".cargo/bin/shop | grep 42; cargo install --list | grep shop",
  caches: "echo ~/.cargo/registry",
  precious: [".cargo/bin", ".cargo/.crates.toml", "code/cargo/Cargo.lock"],
  dependencies: ["code/cargo/target"],
};
