// Small projects that several proofs install.

/** `check` is the arguments with which the interpreter loads the dependency. */
export const node = {
  manifest: { name: "shop", version: "1.0.0", license: "MIT", dependencies: { dayjs: "1.11.13" } },
  check: `-e 'require("dayjs")().format()'`,
};

export const python = {
  manifest: `[project]
name = "shop"
version = "1.0.0"
requires-python = ">=3.9"
dependencies = ["idna==3.10"]
`,
  check: `-B -c 'import idna; idna.encode("shop")'`,
};

export function rustFiles(folder) {
  return {
    [`${folder}/Cargo.toml`]: `[package]
name = "shop"
version = "1.0.0"
edition = "2021"

[dependencies]
itoa = "=1.0.15"
`,
    [`${folder}/src/main.rs`]: `fn main() { println!("{}", itoa::Buffer::new().format(42)); }\n`,
  };
}

export const C_SOURCE = `#include <stdio.h>\nint main(void) { return puts("42") < 0; }\n`;
