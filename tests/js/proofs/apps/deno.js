const quiet = "export DENO_NO_UPDATE_CHECK=1";

export default {
  version: "deno --version | sed -n 1p",
  files: {
    "code/deno/deno.json": { imports: { dayjs: "npm:dayjs@1.11.13" } },
    "code/deno/main.ts": `import dayjs from "dayjs";
import { answer } from "$REGISTRY/deno/answer.ts";
console.log(dayjs().format(), answer, localStorage.getItem("login"));
`,
    "code/deno/log-in.ts": `localStorage.setItem("login", "made-up");\n`,
  },
  served: { "deno/answer.ts": "export const answer: number = 42;\n" },
  setUp: `${quiet}; deno install --global --allow-env npm:semver@7.7.2; cd code/deno; deno run log-in.ts`,
  use: `${quiet}; cd code/deno; deno run --allow-import main.ts | grep "42 made-up"`,
  works: `${quiet}; .deno/bin/semver 1.0.0`,
  caches: `deno info --json | node -p 'JSON.parse(fs.readFileSync(0)).denoDir'`,
  spared: /\/location_data\//,
  precious: [".deno/bin", ".cache/deno/location_data", "code/deno/deno.lock"],
};
