# shellcheck shell=bash
# Runs a cleanup in the real Claude Code, Codex, Gemini CLI and Qwen Code, against a scripted model
# on loopback. Also needs `script`. Under root the hosts run as `nobody`.

# Each presets/HOST/host.toml and docs/hosts.md name the same versions.
claude=2.1.358 codex=0.177.3 gemini=0.72.0 qwen=0.24.4
prefix=$PWD/target/tools/hosts-$claude-$codex-$gemini-$qwen

install_tools() {
  if [[ ! -e $prefix/installed ]]; then
    npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel=error \
      "@anthropic-ai/claude-code@$claude" "@openai/codex@$codex" "@google/gemini-cli@$gemini" \
      "@qwen-code/qwen-code@$qwen"
    touch "$prefix/installed"
  fi
}

# The checkout may be closed to `nobody`, so the hosts run from a temporary folder. Hard links cost
# nothing, and a copy does where the volumes differ.
prepare() {
  shared=$(mktemp -d)
  trap 'rm -rf "$shared"' EXIT
  chmod 755 "$shared"
  cp -al "$prefix/node_modules" "$shared" 2>/dev/null || cp -a "$prefix/node_modules" "$shared"
  export HOST_PACKAGES=$shared/node_modules
}
