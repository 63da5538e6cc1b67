//! A host's tools other than its shell.

use cleanup_policy::judge::Action;
use cleanup_policy::path::Os;
use cleanup_policy::verdict::Rule;

use crate::Guard;

#[test]
fn each_kind_of_tool_gets_its_rule() {
    let guard = Guard::on(Os::Linux);
    for (action, rule) in [
        (Action::Read("package.json".into()), Rule::ReadOnly),
        (Action::Read("notes.md".into()), Rule::Private),
        (
            Action::Search {
                path: ".".into(),
                names: None,
            },
            Rule::Private,
        ),
        (Action::Read("~/.aws/config".into()), Rule::Secret),
        (Action::Read("../.netrc".into()), Rule::Secret),
        (
            Action::Search {
                path: "/var/log".into(),
                names: None,
            },
            Rule::ReadOnly,
        ),
        (
            Action::Search {
                path: "~".into(),
                names: None,
            },
            Rule::Secret,
        ),
        (Action::List("~/.ssh".into()), Rule::ReadOnly),
        (Action::Write(Some("*.md".into())), Rule::Unplanned),
        (Action::Write(Some("~/.dsh/profile".into())), Rule::L0),
        (Action::Write(None), Rule::Unplanned),
        (Action::RunCode, Rule::Opaque),
        (Action::Escalate, Rule::Escalation),
        (Action::Inert, Rule::ReadOnly),
        (Action::Unknown, Rule::Opaque),
    ] {
        assert_eq!(guard.judge(&action).finding.rule(), rule, "{action:?}");
    }
}
