// Maven resolves a build extension by itself, so the project needs no plugin from Maven Central.

import { publishJar } from "../support/registry.js";

export default {
  version: "mvn --batch-mode --version | grep -o 'Apache Maven [0-9.]*'",
  files: {
    ".m2/settings.xml": `<settings>
  <mirrors><mirror><id>loopback</id><mirrorOf>*</mirrorOf><url>$REGISTRY/maven</url></mirror></mirrors>
  <servers><server><id>shop</id><username>ana</username><password>made-up</password></server></servers>
</settings>
`,
    "code/maven/pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>invalid.example</groupId><artifactId>shop</artifactId><version>1.0</version>
  <packaging>pom</packaging>
  <build><extensions><extension>
    <groupId>invalid.example</groupId><artifactId>ballast</artifactId><version>1.0</version>
  </extension></extensions></build>
</project>
`,
  },
  // Maven 3.8 adds the second to every extension.
  setUp: `
    ${publishJar("invalid.example", "ballast", "1.0")}
    ${publishJar("org.codehaus.plexus", "plexus-utils", "1.1")}`,
  use: "cd code/maven; mvn --batch-mode validate",
  caches: "echo ~/.m2/repository",
};
