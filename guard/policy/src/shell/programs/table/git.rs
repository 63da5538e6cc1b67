//! Git's summaries. None of them prints a file: history can hold a secret under any name.

use crate::shell::programs::exposure::REMOTE_ADDRESSES;
use crate::shell::programs::git::RepositoryUse::{History, WorkTree};
use crate::shell::programs::reader::Operands::{Names, Only, Words};
use crate::shell::programs::reader::{Reader, reads};

#[rustfmt::skip]
pub const ROWS: &[Reader] = &[
    reads("git")
        .verbs("status")
        .in_repository(WorkTree)
        .takes(Names)
        .flags("-s -b -z -u=? --short --branch --porcelain=? --ignored=? --untracked-files=? \
            --show-stash")
        .examples("git -C ~/app status -sb --ignored", &["git -c core.fsmonitor=a status",
            "git status -v"]),
    reads("git")
        .verbs("clean")
        .in_repository(WorkTree)
        .takes(Names)
        .needs("-n --dry-run")
        .flags("-n --dry-run -d -x -X -f -e= -q --force --quiet --exclude=")
        .examples("git clean -ndX", &["git clean -fd", "git clean -f -e -n"]),
    reads("git")
        .verbs("diff")
        .in_repository(WorkTree)
        .takes(Names)
        .needs("--stat --shortstat --numstat --name-only --name-status --quiet")
        .flags("--stat --shortstat --numstat --name-only --name-status --quiet --cached --staged")
        .examples("git diff --stat HEAD", &["git diff --stat --output=a",
            "git diff --no-index a .env"]),
    reads("git")
        .verbs("ls-files, check-ignore")
        .in_repository(WorkTree)
        .takes(Names)
        .flags("-c -d -i -m -o -s -v -z -q --cached --deleted --ignored --modified --others \
            --directory --exclude-standard --error-unmatch -t -u -k --stage --unmerged --killed \
            --full-name --no-empty-directory --verbose")
        .examples("git ls-files -oi --exclude-standard", &["git ls-files -X .env"]),
    reads("git")
        .verbs("log, shortlog, rev-list, stash list, reflog show")
        .in_repository(History)
        .takes(Names)
        .flags("-# -n= -s --oneline --all --branches=? --remotes=? --tags=? --not --graph \
            --decorate=? --stat --shortstat --name-only --name-status --reverse --no-merges \
            --count --objects --disk-usage=? --left-right --max-count= --since= --until= --author= \
            --date= --format=? --pretty=? --diff-filter= --numstat --merges --first-parent \
            --summary --after= --before= --abbrev-commit --no-walk --no-object-names \
            --use-bitmap-index --reflog")
        .examples("git log --branches --not --remotes --oneline -5", &["git log -p",
            "git log --output=a", "git stash drop", "git shortlog -n --output=a"]),
    reads("git")
        .verbs("count-objects, rev-parse, ls-tree, show-ref, for-each-ref, cherry, worktree list, \
            verify-pack")
        .in_repository(History)
        .takes(Names)
        .flags("-v -H -r -l -t -z --verbose --human-readable --long --name-only --porcelain \
            --show-toplevel --git-dir --git-common-dir --is-inside-work-tree --abbrev-ref --short \
            --verify --heads --tags --format= --sort= -d -s --stat-only --full-tree --full-name \
            --object-only --absolute-git-dir --is-bare-repository --is-shallow-repository --count=")
        .examples("git count-objects -vH", &["git worktree prune", "git gc"]),
    reads("git")
        .verbs("cat-file")
        .in_repository(History)
        .takes(Words)
        .needs("-s -t --batch-check")
        .flags("-s -t --batch-check=? --batch-all-objects --buffer --unordered")
        .examples("git cat-file -s HEAD:a", &["git cat-file -p HEAD:a"]),
    reads("git")
        .verbs("branch, tag, reflog")
        .in_repository(History)
        .flags("-a -r -v -l --all --remotes --list --verbose --show-current --merged --no-merged \
            --sort= --format=")
        .examples("git branch -vv; git tag", &["git branch -D a", "git tag a",
            "git reflog expire --all"]),
    reads("git")
        .verbs("remote")
        .in_repository(History)
        .flags("-v --verbose")
        .exposes(REMOTE_ADDRESSES)
        .examples("git remote", &["git remote -v", "git remote get-url origin"]),
    reads("git")
        .verbs("branch --merged, branch --no-merged, branch --list, branch --contains")
        .in_repository(History)
        .takes(Words)
        .examples("git branch --merged main", &["git branch --merged main -d a"]),
    reads("git")
        .verbs("worktree prune, prune, prune-packed")
        .in_repository(History)
        .needs("-n --dry-run")
        .flags("-n --dry-run -v --verbose --expire=")
        .examples("git worktree prune -nv", &["git worktree prune -v"]),
    reads("git")
        .verbs("fsck")
        .in_repository(History)
        .flags("--unreachable --dangling --no-dangling --no-reflogs --full --connectivity-only \
            --no-progress")
        .examples("git fsck --unreachable", &["git fsck --lost-found"]),
    // It is not allowed as `git sizer`: where it is not installed, a repository's alias could take
    // that name.
    reads("git-sizer")
        .in_repository(History)
        .flags("-h -j -v --help --json --verbose --critical --no-progress --branches --tags \
            --remotes --threshold= --names= --json-version=")
        .examples("git-sizer --verbose", &["git sizer", "git lfs ls-files"]),
    reads("git")
        .verbs("config --get")
        .in_repository(History)
        .takes(Only(|key|["core.", "gc.", "user."].iter().any(|section|key.starts_with(section))))
        .examples("git config --get gc.auto", &["git config core.pager a",
            "git config --get remote.origin.url", "git config --get http.extraheader"]),
];
