// A skill must not teach a command that the guard would stop.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, it } from "node:test";

import { REPOSITORY, setting } from "../support/machine.js";

const HOMES = { linux: "/home/ana", macos: "/Users/ana", windows: "C:\\Users\\ana" };

// Every block of code counts, so one in a language that is no shell fails too.
function recipesIn(skill) {
  const text = fs.readFileSync(`${REPOSITORY}/skills/${skill}/SKILL.md`, "utf8");
  return [...text.matchAll(/^```(\w*)\n(.*?)\n```$/gms)].flatMap(([, shell, block]) =>
    block.split("\n").map((command) => ({ shell, command })),
  );
}

for (const [os, home] of Object.entries(HOMES)) {
  describe(`cleanup-${os}`, () => {
    const recipes = ["cleanup", `cleanup-${os}`].flatMap(recipesIn);
    assert.notEqual(recipes.length, 0);

    for (const { shell, command } of recipes) {
      it(`may run: ${command}`, () => {
        const machine = ["--os", os, "--shell", shell, "--home", home, "--cwd", home];
        const judged = spawnSync(setting("CLEANUP_MODE_BIN"), ["judge", ...machine, command]);

        assert.equal(judged.status, 0, `${judged.stdout}${judged.stderr}`);
      });
    }
  });
}
