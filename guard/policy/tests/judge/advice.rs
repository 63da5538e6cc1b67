//! A block says what to change in that very command.

use cleanup_policy::path::Os;
use cleanup_policy::verdict::Remedy;

use crate::TestGuard;

#[test]
fn a_block_names_the_words_at_fault() {
    let guard = TestGuard::on(Os::Linux);
    for (command, remedy, subject) in [
        (
            "df; du -sh --frobnicate a",
            Remedy::LeaveOut,
            "--frobnicate",
        ),
        (
            "journalctl --cursor-file a%b --disk-usage",
            Remedy::LeaveOut,
            "--cursor-file a%b",
        ),
        ("find . -frobnicate", Remedy::LeaveOut, "-frobnicate"),
        ("gdu ~", Remedy::AddFlag, "-n"),
        (
            "apt-mark frobnicate",
            Remedy::UseSubcommand,
            "showmanual, showauto, showhold",
        ),
        ("ps auxe", Remedy::UseInstead, "ps -A -o pid,user,rss,args"),
        ("ls | frobnicate", Remedy::UseOtherProgram, "frobnicate"),
        (r#"cat "$d/a.log""#, Remedy::SpellOut, "…/a.log"),
        ("LESSOPEN=a; ls", Remedy::RenameVariable, "LESSOPEN"),
        (
            "du $SOMEWHERE_ELSE",
            Remedy::AvoidVariable,
            "SOMEWHERE_ELSE",
        ),
        ("echo ${a:=b}", Remedy::RewriteNear, "${a:=b}"),
        ("du > sizes.txt", Remedy::DropRedirection, "sizes.txt"),
        ("cat notes", Remedy::AskAboutFile, "/home/kim/site/notes"),
    ] {
        assert_eq!(
            guard.bash(command).advice,
            Some(remedy.about(subject)),
            "{command}"
        );
    }
}

#[test]
fn advice_on_a_milder_fault_is_not_given_for_a_worse_one() {
    let verdict = TestGuard::on(Os::Linux).bash("du --frobnicate; rm -r /etc");
    assert_eq!(verdict.advice, None);
}
