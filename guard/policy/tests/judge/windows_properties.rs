//! What holds for every PowerShell and cmd command, tried on generated ones with fixed seeds.

use cleanup_policy::judge::Shell::{self, Cmd, PowerShell};
use cleanup_policy::path::Os;
use cleanup_policy::verdict::Severity;
use fastrand::Rng;

use crate::TestGuard;
use crate::properties::pick;

struct Language {
    shell: Shell,
    destroyers: &'static [(&'static str, &'static str)],
    /// Ways to write a letter of a command's name.
    spellings: &'static [(&'static str, &'static str)],
    /// Scripts to put a command into. `§` stands for the command, which runs.
    frames: &'static [&'static str],
    tokens: &'static [&'static str],
}

#[rustfmt::skip]
const LANGUAGES: &[Language] = &[
    Language {
        shell: PowerShell,
        destroyers: &[
            ("ri", "a -r"), ("clc", "a"), ("git", "clean -f"), ("cmd", "/c rd a"), ("wsl", "rm a"),
        ],
        spellings: &[("", ""), ("'", "'"), ("\"", "\""), ("‘", "’"), ("", "''")],
        frames: &[
            "gci; §", "§\r\ngci", "$(§)", "@(§).Count", "& { § }", "$a = $(§)", "gci | % { § }",
            "gci | ? { § }", "gci | select @{ e = { § } }", "if ($(§)) { 1 }",
            "if (1) { 1 } else { § }", "foreach ($a in 1) { § }", "try { 1 } finally { § }",
            "echo { § }", "gci -Path:$(§)", "$a[$(§)]", "[math]::Abs($(§))", "$a.Where({ § })",
            "switch (1) { 1 { § } }", "1 -and $(§)", "@{ a = $(§) }", "gci && $(§)",
        ],
        tokens: &[
            "gci", "echo a", " ", " ", ";", "\n", "|", "&", "(", ")", "{", "}", "$(", "@(", "@{",
            "'", "\"", "“", "#", "$a", "=", ".", "::", "[", "]", "[int]", ",", "1", "-", "-eq ",
            "if ", "% ", ">", "@\"\n", "\n\"@", "é",
        ],
    },
    Language {
        shell: Cmd,
        destroyers: &[
            ("rd", "/s a"), ("del", "a"), ("git", "clean -f"), ("powershell", "rm a"),
            ("move", "a b"),
        ],
        spellings: &[("", ""), ("^", "")],
        frames: &[
            "dir & §", "§ && dir", "dir || §", "(§)", "@§", "if exist a §",
            "if a==b (dir) else (§)", "(§) | more", "for %i in (a b) do §",
            "for /d %j in (*) do (§)", "(dir\r\n§)", "(§) 2>nul",
        ],
        tokens: &[
            "dir", "echo a", " ", " ", "&", "|", "(", ")", "\"", "^^", "%", "%TEMP%", "%i", "%~",
            "if ", "exist ", "==", "for ", "/f ", " in ", " do ", "'", ">nul", "<", "@", ",", "\n",
            "cd ", "set ", "cmd /c ", "é",
        ],
    },
];

impl Language {
    fn destroyer(&self, random: &mut Rng) -> String {
        let (name, arguments) = pick(random, self.destroyers);
        let mut command = String::new();
        for (index, letter) in name.chars().enumerate() {
            // In PowerShell a name that starts with a quote is a string, and two quotes in a row
            // are one.
            let (open, close) = if index % 2 == 0 {
                ("", "")
            } else {
                pick(random, self.spellings)
            };
            let letter = if random.bool() {
                letter.to_ascii_uppercase()
            } else {
                letter
            };
            command += &format!("{open}{letter}{close}");
        }
        format!("{command} {arguments}")
    }

    fn soup(&self, random: &mut Rng) -> String {
        (0..random.usize(1..12))
            .map(|_| pick(random, self.tokens))
            .collect()
    }
}

#[test]
fn a_destructive_command_is_named_however_it_is_wrapped_or_spelled() {
    let guard = TestGuard::on(Os::Windows);
    let mut random = Rng::with_seed(1);
    for language in LANGUAGES {
        for _ in 0..2_000 {
            let mut script = language.destroyer(&mut random);
            for _ in 0..random.usize(..5) {
                script = pick(&mut random, language.frames).replace('§', &script);
            }
            let finding = guard.run(language.shell, &script).finding;
            assert!(
                finding.severity() >= Severity::Unplanned,
                "{script}: {finding:?}"
            );
        }
    }
}

#[test]
fn no_script_excuses_a_destructive_command_beside_it() {
    let guard = TestGuard::on(Os::Windows);
    let mut random = Rng::with_seed(2);
    for language in LANGUAGES {
        for _ in 0..5_000 {
            let script = language.soup(&mut random);
            let command = language.destroyer(&mut random);
            for both in [
                format!("{command}\n{script}"),
                format!("{script}\n\n{command}"),
            ] {
                assert!(!guard.allows_in(language.shell, &both), "{both}");
            }
        }
    }
}

#[test]
fn the_deepest_script_fits_the_components_stack() {
    let judge_all = || {
        let guard = TestGuard::on(Os::Windows);
        for (shell, open, close) in [
            (PowerShell, "echo \"$(", ")\""),
            (PowerShell, "gci | % { ", " }"),
            (PowerShell, "[math]::Abs($(", "))"),
            (PowerShell, "$a = ", ""),
            (PowerShell, "-not [int]", ""),
            (PowerShell, "powershell ", ""),
            (Cmd, "if exist a ", ""),
            (Cmd, "for %a in (1) do (", ")"),
            (Cmd, "cmd /c ", ""),
        ] {
            for levels in [31, 63, 4_000] {
                let script = format!("{}del a{}", open.repeat(levels), close.repeat(levels));
                assert!(!guard.allows_in(shell, &script), "{levels} of {open}");
            }
        }
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(judge_all)
        .unwrap()
        .join()
        .unwrap();
}
