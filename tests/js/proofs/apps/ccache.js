import { C_SOURCE } from "../support/projects.js";

export default {
  version: "ccache --version | sed -n 1p",
  files: { ".config/ccache/ccache.conf": "max_size = 1G\n", "code/ccache/shop.c": C_SOURCE },
  use: "cd code/ccache; ccache gcc -c shop.c; gcc -o shop shop.o; ./shop | grep 42",
  works: "code/ccache/shop | grep 42; ccache --get-config max_size | grep ^1",
  caches: "ccache --get-config cache_dir",
  precious: ["code/ccache/shop"],
};
