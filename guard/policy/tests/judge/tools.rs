//! A host's tools other than its shell.

use cleanup_policy::judge::Action;
use cleanup_policy::path::Os;
use cleanup_policy::verdict::Severity;

use crate::Guard;

#[test]
fn each_kind_of_tool_gets_its_rule() {
    let guard = Guard::on(Os::Linux);
    for (action, rule) in [
        (Action::Read("package.json".into()), Severity::ReadOnly),
        (Action::Read("notes.md".into()), Severity::Private),
        (
            Action::Search {
                path: ".".into(),
                names: None,
            },
            Severity::Private,
        ),
        (Action::Read("~/.aws/config".into()), Severity::Secret),
        (Action::Read("../.netrc".into()), Severity::Secret),
        (
            Action::Search {
                path: "/var/log".into(),
                names: None,
            },
            Severity::ReadOnly,
        ),
        (
            Action::Search {
                path: "~".into(),
                names: None,
            },
            Severity::Secret,
        ),
        (Action::List("~/.ssh".into()), Severity::ReadOnly),
        (Action::Write(Some("*.md".into())), Severity::Unplanned),
        (Action::Write(Some("~/.dsh/profile".into())), Severity::L0),
        (Action::Write(None), Severity::Unplanned),
        (Action::RunCode, Severity::Opaque),
        (Action::Escalate, Severity::Escalation),
        (Action::Inert, Severity::ReadOnly),
        (Action::Unknown, Severity::Opaque),
    ] {
        assert_eq!(guard.judge(&action).finding.severity(), rule, "{action:?}");
    }
}
