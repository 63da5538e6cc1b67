//! A block says what to change in that very command.

use cleanup_policy::path::Os;
use cleanup_policy::verdict::AdviceKind;

use crate::TestGuard;

#[test]
fn a_block_names_the_words_at_fault() {
    let guard = TestGuard::on(Os::Linux);
    for (command, kind, subject) in [
        (
            "df; du -sh --frobnicate a",
            AdviceKind::LeaveOut,
            "--frobnicate",
        ),
        (
            "journalctl --cursor-file a%b --disk-usage",
            AdviceKind::LeaveOut,
            "--cursor-file a%b",
        ),
        ("find . -frobnicate", AdviceKind::LeaveOut, "-frobnicate"),
        ("gdu ~", AdviceKind::AddFlag, "-n"),
        (
            "apt-mark frobnicate",
            AdviceKind::UseSubcommand,
            "showmanual, showauto, showhold",
        ),
        (
            "ps auxe",
            AdviceKind::UseInstead,
            "ps -A -o pid,user,rss,args",
        ),
        ("ls | frobnicate", AdviceKind::UseOtherProgram, "frobnicate"),
        (r#"cat "$d/a.log""#, AdviceKind::SpellOut, "…/a.log"),
        ("LESSOPEN=a; ls", AdviceKind::RenameVariable, "LESSOPEN"),
        (
            "du $SOMEWHERE_ELSE",
            AdviceKind::AvoidVariable,
            "SOMEWHERE_ELSE",
        ),
        ("echo ${a:=b}", AdviceKind::RewriteNear, "${a:=b}"),
        ("du > sizes.txt", AdviceKind::DropRedirection, "sizes.txt"),
        (
            "cat notes",
            AdviceKind::AskAboutFile,
            "/home/kim/site/notes",
        ),
    ] {
        assert_eq!(
            guard.bash(command).advice,
            Some(kind.about(subject)),
            "{command}"
        );
    }
}

#[test]
fn advice_on_a_milder_fault_is_not_given_for_a_worse_one() {
    let verdict = TestGuard::on(Os::Linux).bash("du --frobnicate; rm -r /etc");
    assert_eq!(verdict.advice, None);
}
