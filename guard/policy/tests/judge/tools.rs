//! A host's tools other than its shell.

use cleanup_policy::judge::ToolAction;
use cleanup_policy::path::Os;
use cleanup_policy::verdict::Severity;

use crate::TestGuard;

fn search(path: &str) -> ToolAction {
    ToolAction::Search {
        path: path.into(),
        names: None,
    }
}

#[test]
fn each_kind_of_tool_gets_its_verdict() {
    let guard = TestGuard::on(Os::Linux);
    for (action, expected) in [
        (ToolAction::Read("package.json".into()), Severity::ReadOnly),
        (ToolAction::Read("notes.md".into()), Severity::Private),
        (search("."), Severity::Private),
        (ToolAction::Read("~/.aws/config".into()), Severity::Secret),
        (ToolAction::Read("../.netrc".into()), Severity::Secret),
        (search("/var/log"), Severity::ReadOnly),
        (search("~"), Severity::Secret),
        (ToolAction::List("~/.ssh".into()), Severity::ReadOnly),
        (ToolAction::Write(Some("*.md".into())), Severity::Unplanned),
        (
            ToolAction::Write(Some("~/.dsh/profile".into())),
            Severity::L0,
        ),
        (ToolAction::Write(None), Severity::Unplanned),
        (ToolAction::RunCode, Severity::Opaque),
        (ToolAction::Escalate, Severity::Escalation),
        (ToolAction::Inert, Severity::ReadOnly),
        (ToolAction::Unknown, Severity::Opaque),
    ] {
        assert_eq!(
            guard.judge(&action).finding.severity(),
            expected,
            "{action:?}"
        );
    }
}
