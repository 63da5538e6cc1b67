# shellcheck shell=bash
# The pages in real Chromium. SCREENSHOTS names a folder for pictures of them.

prepare() {
  CHROMIUM=$(command -v chromium) || fail "this suite needs \`chromium\`"
  export CHROMIUM
}
