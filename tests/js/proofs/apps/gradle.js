import { publishJar } from "../support/registry.js";

export default {
  version: "gradle --version | grep '^Gradle'",
  files: {
    ".gradle/gradle.properties": "org.gradle.daemon=false\nshopPassword=made-up\n",
    "code/gradle/settings.gradle": `rootProject.name = "shop"\n`,
    "code/gradle/build.gradle": `plugins { id "java" }
repositories { maven { url = "$REGISTRY/maven"; allowInsecureProtocol = true } }
dependencies { implementation "invalid.example:weight:1.0" }
`,
    "code/gradle/src/main/java/Shop.java":
      "class Shop { public static void main(String[] args) { System.out.println(42); } }\n",
  },
  setUp: publishJar("invalid.example", "weight", "1.0"),
  // The single-use daemon outlives the client for a moment, and would hold the cache.
  use: `
    cd code/gradle; gradle jar
    for log in ~/.gradle/daemon/*/daemon-*.out.log; do
      pid=\${log##*-}; timeout 30 tail --pid=\${pid%%.*} -f /dev/null || true
    done`,
  works: "java -cp code/gradle/build/libs/shop.jar Shop | grep 42",
  caches: "echo ~/.gradle/caches",
  dependencies: ["code/gradle/build"],
};
