import { rustFiles } from "../support/projects.js";

export default {
  version: "cargo --version",
  files: rustFiles("code/contract"),
  // Anchor keeps a program's only key here, and no build gives it again.
  setUp: `
    cd code/contract; cargo build
    mkdir target/deploy; echo '[1, 2, 3]' > target/deploy/shop-keypair.json`,
  use: "cd code/contract; cargo run | grep 42",
  caches: "echo ~/code/contract/target/debug",
  precious: ["code/contract/Cargo.lock", "code/contract/target/deploy"],
};
