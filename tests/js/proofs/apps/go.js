import { ballast } from "../support/registry.js";

const library = "example.invalid/answer";

export default {
  version: "go version",
  files: {
    ".config/go/env": "GOPROXY=$REGISTRY/go\nGOSUMDB=off\nGOTOOLCHAIN=local\nCGO_ENABLED=0\n",
    ".netrc": "machine go.example.invalid login ana password made-up\n",
    "code/go/go.mod": `module shop\n\ngo 1.21\n\nrequire ${library} v1.0.0\n`,
    "code/go/main.go": `package main\nimport "${library}"\nfunc main() { println(answer.Value) }\n`,
  },
  served: {
    [`go/${library}/@v/v1.0.0.info`]: { Version: "v1.0.0" },
    [`go/${library}/@v/v1.0.0.mod`]: `module ${library}\n`,
    [`go/source/${library}@v1.0.0/go.mod`]: `module ${library}\n`,
    [`go/source/${library}@v1.0.0/answer.go`]: "package answer\nconst Value = 42\n",
  },
  setUp: `
    go telemetry off
    cd $REGISTRY_FOLDER/go/source
    ${ballast(`${library}@v1.0.0/ballast.bin`)}
    python3 -c 'import sys, zipfile; z = zipfile.ZipFile(sys.argv[1], "w"); [z.write(f) for f in sys.argv[2:]]; z.close()' \
      ../${library}/@v/v1.0.0.zip ${library}@v1.0.0/*
    cd ~/code/go; go mod tidy; go install`,
  use: "cd code/go; go run . 2>&1 | grep -x 42; go mod verify",
  works: "go/bin/shop 2>&1 | grep 42",
  caches: "go env GOCACHE GOMODCACHE",
  precious: ["go/bin", "code/go/go.sum"],
};
