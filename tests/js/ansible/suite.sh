# shellcheck shell=bash
# Lints the role, and runs it with real Ansible against two scratch hosts on loopback. Also needs
# python3 and sshd.

tools=$PWD/target/tools/ansible

install_tools() {
  if [[ ! -x $tools/bin/ansible-lint ]]; then
    python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet ansible-core==2.19.4 ansible-lint==25.9.2
  fi
}

prepare() {
  export PATH=$tools/bin:$PATH ANSIBLE_HOME=$tools/home
  ansible-lint --offline -q ansible </dev/null
}
