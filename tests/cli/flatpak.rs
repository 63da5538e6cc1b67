//! Flatpak for real, with its installations inside a scratch root.

use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use crate::support::{Client, Scratch, assert_says, is_root, results, say_skipped};

/// Installs two runtimes for everyone, two for the user, and an app of the user's that needs one of
/// the first two. It runs as root in a namespace, which outside of that is the unprivileged user,
/// and with a bus of its own.
const INSTALL: &str = r#"
    export FLATPAK_SYSTEM_DIR=$CLEANUP_MODE_ROOT/var/lib/flatpak
    export FLATPAK_CONFIG_DIR=$TMPDIR FLATPAK_RUN_DIR=$TMPDIR
    export FLATPAK_SYSTEM_CACHE_DIR=$TMPDIR FLATPAK_TRIGGERSDIR=$TMPDIR/none
    export DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS
    for name in Used Idle Pinned Spare; do
        mkdir -p $name/usr $name/files
        printf '[Runtime]\nname=org.x.%s\n' $name > $name/metadata
        flatpak build-export --runtime repo $name 44
    done
    mkdir -p App/files App/export
    printf '[Application]\nname=org.x.App\nruntime=org.x.Used/%s/44\n' \
        "$(flatpak --default-arch)" > App/metadata
    flatpak build-export repo App
    for scope in --system --user; do flatpak $scope remote-add --no-gpg-verify local repo; done
    for name in Used Idle; do
        flatpak --system install --noninteractive --no-auto-pin local org.x.$name
    done
    flatpak --user install --noninteractive local org.x.App
    for name in Pinned Spare; do
        flatpak --user install --noninteractive --no-auto-pin local org.x.$name
    done
    flatpak --user pin org.x.Pinned
"#;

fn with_runtimes() -> Scratch {
    let scratch = Scratch::new();
    scratch.folder("var/lib");
    let output = scratch
        .as_user("unshare")
        .args(["-r", "dbus-run-session", "sh", "-ec", INSTALL])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );

    scratch
}

#[test]
#[ignore = "needs flatpak and dbus-run-session"]
fn the_administrator_is_not_offered_a_runtime_that_a_users_own_app_needs() {
    if !is_root() {
        return say_skipped("be root");
    }
    let scratch = with_runtimes();
    // As after `sudo`, the home is root's. Root has no Flatpak folder, so Flatpak itself runs only
    // as the user.
    let mut plan = scratch.program(&["plan", "--ids", "flatpak.system", "--json"]);
    let output = plan
        .uid(0)
        .env("HOME", scratch.folder("root"))
        .output()
        .unwrap();
    let manifest: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        manifest["items"][0]["names"],
        json!(["org.x.Idle 44"]),
        "{manifest}"
    );
}

#[test]
#[ignore = "needs flatpak and dbus-run-session"]
fn exactly_the_runtimes_that_the_question_names_are_uninstalled() {
    let scratch = with_runtimes();
    let session = scratch.plan(&["--ids", "flatpak.user"]);
    let mut client = Client::start(&scratch);
    assert_eq!(results(&client.agree("clean_apply", &session)), ["deleted"]);
    assert_says(&client.questions[0], "org.x.Spare 44");

    let left = ["Pinned", "Spare"]
        .map(|name| scratch.has(format!("~/.local/share/flatpak/runtime/org.x.{name}")));
    assert_eq!(left, [true, false]);
}
