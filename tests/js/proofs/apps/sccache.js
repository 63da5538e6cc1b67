import { C_SOURCE } from "../support/projects.js";

export default {
  version: "sccache --version",
  files: {
    ".config/sccache/config": "[cache.disk]\nsize = 1073741824\n",
    "code/sccache/shop.c": C_SOURCE,
  },
  // A socket of its own keeps it from the person's real server.
  use: `
    export SCCACHE_SERVER_UDS=$TMPDIR/sccache.sock SCCACHE_IDLE_TIMEOUT=30
    SCCACHE_START_SERVER=1 SCCACHE_NO_DAEMON=1 sccache &
    until [ -S $SCCACHE_SERVER_UDS ]; do kill -0 $!; sleep 0.1; done
    cd code/sccache; sccache gcc -c shop.c -o shop.o
    sccache --stop-server; wait; rm -f $SCCACHE_SERVER_UDS
    gcc -o shop shop.o; ./shop | grep 42`,
  works: "code/sccache/shop | grep 42",
  caches: "echo ~/.cache/sccache",
  precious: ["code/sccache/shop"],
};
