//! A host's tools other than its shell.

use cleanup_policy::judge::Action;
use cleanup_policy::path::Os;
use cleanup_policy::verdict::Severity;

use crate::TestGuard;

fn search(path: &str) -> Action {
    Action::Search {
        path: path.into(),
        names: None,
    }
}

#[test]
fn each_kind_of_tool_gets_its_verdict() {
    let guard = TestGuard::on(Os::Linux);
    for (action, expected) in [
        (Action::Read("package.json".into()), Severity::ReadOnly),
        (Action::Read("notes.md".into()), Severity::Private),
        (search("."), Severity::Private),
        (Action::Read("~/.aws/config".into()), Severity::Secret),
        (Action::Read("../.netrc".into()), Severity::Secret),
        (search("/var/log"), Severity::ReadOnly),
        (search("~"), Severity::Secret),
        (Action::List("~/.ssh".into()), Severity::ReadOnly),
        (Action::Write(Some("*.md".into())), Severity::Unplanned),
        (Action::Write(Some("~/.dsh/profile".into())), Severity::L0),
        (Action::Write(None), Severity::Unplanned),
        (Action::RunCode, Severity::Opaque),
        (Action::Escalate, Severity::Escalation),
        (Action::Inert, Severity::ReadOnly),
        (Action::Unknown, Severity::Opaque),
    ] {
        assert_eq!(
            guard.judge(&action).finding.severity(),
            expected,
            "{action:?}"
        );
    }
}
