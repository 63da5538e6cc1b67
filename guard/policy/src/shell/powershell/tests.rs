//! Compares our reading with a real PowerShell's. What it runs here can only print, because its
//! `PATH` holds only stand-ins.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::{aliases, variables};
use crate::facts::NoFacts;
use crate::judge::Setting;
use crate::l0::L0;
use crate::machine::Machine;
use crate::path::{AbsPath, Os};
use crate::shell::programs::options::Takes;
use crate::shell::programs::{named, table};
use crate::shell::{Analysis, Cwd, Value};
use crate::verdict::Finding;

/// The pieces from which random scripts are made.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "gci", "gci ", "echo a", "du ", "; df ", " ", " ", " ", ";", "\n", "\r", "|", "| % ", "| ? ",
    "&&", "&", "& ", "(", ")", "{", "}", "{ df }", "(df)", "$(", "$(df)", "@(", "@{", "@{a=", "`",
    "`\n", "'", "\"", "''", "“", "’", "–", "#", "<#", "#>", "$a", "$a=", "${a}", "$_", "$", ".",
    ".b", "..", "::", ":", "[", "]", "[int]", "[0]", ",", "1", "1kb", "+", "-", "++", "!", "*",
    "-eq ", "-not ", "-Force", "=", "if ", "if (1) ", " else ", "foreach ($a in 1) ", "try ",
    " catch ", "return ", "2>$null", "2>&1", ">", "@'\n", "\n'@", "@\"\n", "\n\"@", " ? 1 : ", "é",
];
/// The pieces from which random arguments are made.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "a", "-b", "--c", "/", "\\", "=", ",", ".", ":", " ", " ", "'", "\"", "''", "\"\"", "'c d'",
    "\"e f\"", "`", "`t", "` ", "$one", "${one}", "\"$two\"", "$both", "$(\"g\")", "('h' + $one)",
    "$HOME", "~", "$", "#", "@", "1", "01", "1kb", "-1", "%", "!", "+", "]", "“", "’", "–", "文",
];
const VARIABLES: &str = "$one = 'v'; $two = 'p  q'; $both = 'r', 's t'; ";

/// A script that we allow, with each call that we found in it, program first.
struct AllowedScript {
    text: String,
    calls: Vec<Vec<Value>>,
}

/// A folder that is PowerShell's home, working folder and `PATH`.
struct ScratchHome(tempfile::TempDir);

impl ScratchHome {
    fn new() -> ScratchHome {
        let folder = tempfile::tempdir().unwrap();
        let stand_in = folder.path().join("du");
        fs::write(
            &stand_in,
            "#!/bin/sh\nfor word; do printf '<%s>' \"$word\"; done; echo\n",
        )
        .unwrap();
        fs::set_permissions(stand_in, fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(folder.path().join("tree")).unwrap();
        ScratchHome(folder)
    }

    /// What `body` prints for each of `inputs`, which it finds in `$text`.
    fn pwsh(&self, body: &str, inputs: &[String]) -> Vec<String> {
        let path = std::env::var_os("PATH").unwrap();
        let pwsh = std::env::split_paths(&path)
            .map(|folder| folder.join("pwsh"))
            .find(|program| program.exists())
            .unwrap();
        let home = self.0.path();
        fs::write(home.join("inputs"), inputs.join("\0")).unwrap();
        let script = format!(
            "$env:PATH = $HOME
            foreach ($text in [IO.File]::ReadAllText(\"$HOME/inputs\").Split([char]0)) {{
                [Console]::Write(\"$(try {{ {body} }} catch {{ 'failed' }})`0\") }}"
        );
        let mut command = Command::new(pwsh);
        command
            .env_clear()
            .env("HOME", home)
            .env("TMPDIR", home)
            .env("PATH", &path)
            .current_dir(home.join("tree"));
        if let Some(root) = std::env::var_os("DOTNET_ROOT") {
            command.env("DOTNET_ROOT", root);
        }
        command.envs([
            ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
            ("POWERSHELL_UPDATECHECK", "Off"),
            ("LANG", "C.UTF-8"),
        ]);
        let output = command
            .args(["-NoProfile", "-NonInteractive", "-Command", &script])
            .output()
            .unwrap();

        let answers: Vec<_> = String::from_utf8(output.stdout)
            .unwrap()
            .split_terminator('\0')
            .map(String::from)
            .collect();
        assert_eq!(
            answers.len(),
            inputs.len(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        answers
    }

    /// Those of `scripts` that we allow, each once.
    fn allowed(&self, scripts: impl Iterator<Item = String>) -> Vec<AllowedScript> {
        let home = AbsPath::parse(Os::Linux, self.0.path().to_str().unwrap()).unwrap();
        let machine = Machine::with_home(home);
        let l0 = L0::new(&machine, &NoFacts);
        let setting = Setting {
            machine: &machine,
            l0: &l0,
            facts: &NoFacts,
            cwd: None,
        };
        let cwd = Cwd::any_of([machine.home.join("tree")]);

        let mut allowed = Vec::new();
        for text in scripts.collect::<BTreeSet<_>>() {
            let mut analysis = Analysis::new(&setting);
            super::run(&mut analysis, &text, &cwd);
            let calls = std::mem::take(&mut analysis.calls);
            if analysis.verdict().finding == Finding::ReadOnly {
                allowed.push(AllowedScript { text, calls });
            }
        }
        allowed
    }
}

/// Makes `count` texts, each of a few random `tokens`.
fn random_texts(seed: u64, tokens: &[&str], count: usize) -> impl Iterator<Item = String> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(move |_| {
        (0..random.usize(1..9))
            .map(|_| *random.choice(tokens).unwrap())
            .collect()
    })
}

fn texts_of(scripts: &[AllowedScript]) -> Vec<String> {
    scripts.iter().map(|script| script.text.clone()).collect()
}

/// What the stand-in prints for `call`, if every argument is known.
fn printed_for(call: &[Value]) -> Option<String> {
    call[1..]
        .iter()
        .map(|argument| Some(format!("<{}>", argument.literal()?)))
        .collect()
}

fn assert_none_wrong(wrong: &[impl std::fmt::Debug], total: usize) {
    let first = &wrong[..wrong.len().min(60)];
    assert!(wrong.is_empty(), "{} of {total}: {first:?}", wrong.len());
}

#[test]
#[ignore = "needs pwsh"]
fn what_we_allow_parses_there_to_the_same_commands() {
    let home = ScratchHome::new();
    let scripts = home.allowed(random_texts(1, TOKENS, 150_000));
    assert!(scripts.len() > 5_000, "{}", scripts.len());

    let found = home.pwsh(
        "$faults = $null
        $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$faults)
        if ($faults) { throw }
        $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true) |
            % GetCommandName",
        &texts_of(&scripts),
    );

    let mut wrong = Vec::new();
    for (script, found) in scripts.iter().zip(&found) {
        let ours: BTreeSet<&str> = script.calls.iter().map(|call| call[0].head()).collect();
        let theirs: BTreeSet<&str> = found
            .split_whitespace()
            .map(|name| aliases::resolve(name, Os::Linux))
            .collect();
        if ours != theirs {
            wrong.push((&script.text, found));
        }
    }
    assert_none_wrong(&wrong, scripts.len());
}

#[test]
#[ignore = "needs pwsh"]
fn a_program_gets_the_arguments_that_we_say_it_will() {
    let home = ScratchHome::new();
    let generated = random_texts(2, FRAGMENTS, 4_000);
    let mut scripts = home.allowed(generated.map(|words| format!("{VARIABLES}du -- {words}")));
    scripts.retain(|script| printed_for(&script.calls[0]).is_some());
    assert!(scripts.len() > 700, "{}", scripts.len());

    let printed = home.pwsh("Invoke-Expression $text", &texts_of(&scripts));

    let mut wrong = Vec::new();
    for (script, theirs) in scripts.iter().zip(printed) {
        let ours = printed_for(&script.calls[0]).unwrap();
        if ours != theirs {
            wrong.push((&script.text[VARIABLES.len()..], ours, theirs));
        }
    }
    assert_none_wrong(&wrong, scripts.len());
}

/// One way to write a parameter, and how we read it.
#[derive(Debug)]
struct ShortenedParameter {
    /// The cmdlet, then the parameter as it is written, without its dash.
    written: String,
    meant: &'static str,
    takes_value: bool,
}

/// Every way of writing each parameter in the table.
fn shortened_parameters() -> Vec<ShortenedParameter> {
    let mut parameters = Vec::new();
    for row in table::cmdlets() {
        let grammar = row.grammar.unwrap();
        for cmdlet in row.names.listed.split(' ') {
            for (name, _) in grammar.entries() {
                let shortest = if grammar.abbreviates { 2 } else { name.len() };
                for length in shortest..=name.len() {
                    let (meant, takes) = named::parameter(grammar, &name[..length]).unwrap();
                    parameters.push(ShortenedParameter {
                        written: format!("{cmdlet} {}", &name[1..length]),
                        meant,
                        takes_value: takes != Takes::Nothing,
                    });
                }
            }
        }
    }
    parameters
}

#[test]
#[ignore = "needs pwsh"]
fn a_shortened_parameter_means_there_what_it_means_here() {
    let parameters = shortened_parameters();
    let asked: Vec<String> = parameters.iter().map(|ours| ours.written.clone()).collect();

    let answers = ScratchHome::new().pwsh(
        "$name, $given = -split $text
        if ($name -ne $last) { $last = $name; $command = Get-Command $name -ea Ignore }
        $found = $command.ResolveParameter($given)
        @($found.Name) + $found.Aliases; -not $found.SwitchParameter",
        &asked,
    );

    let known: Vec<_> = parameters
        .iter()
        .zip(&answers)
        .filter(|(_, theirs)| *theirs != "failed")
        .collect();
    assert!(known.len() > 500, "{}", known.len());
    let mut wrong = Vec::new();
    for (ours, theirs) in &known {
        let is_same = theirs
            .split(' ')
            .any(|name| name.eq_ignore_ascii_case(&ours.meant[1..]));
        // The opposite mistake is harmless: a value that we take for an operand is still checked.
        let swallows_operand = ours.takes_value && theirs.ends_with("False");
        if !is_same || swallows_operand {
            wrong.push((ours, theirs));
        }
    }
    assert_none_wrong(&wrong, known.len());
}

#[test]
#[ignore = "needs pwsh"]
fn its_aliases_are_ours() {
    let names: Vec<String> = aliases::ALIASES
        .iter()
        .flat_map(|(_, names)| names.split(' '))
        .map(String::from)
        .collect();

    let targets =
        ScratchHome::new().pwsh("(Get-Alias).Where{ $_.Name -eq $text }.Definition", &names);

    for (name, target) in names.iter().zip(&targets) {
        if !target.is_empty() {
            assert_eq!(
                aliases::resolve(name, Os::Linux),
                target.to_ascii_lowercase()
            );
        }
    }
}

#[test]
#[ignore = "needs pwsh"]
fn its_own_variables_are_not_plain() {
    let answers = ScratchHome::new().pwsh("(Get-Variable -Exclude text).Name", &[String::new()]);

    let own = answers[0].to_ascii_lowercase();
    assert!(own.contains("psdefaultparametervalues"));
    for name in own.split(' ') {
        assert!(!variables::is_plain(name), "{name}");
    }
}

#[test]
#[ignore = "needs pwsh"]
fn the_cmdlets_allowed_examples_change_nothing() {
    let home = ScratchHome::new();
    fs::write(home.0.path().join("tree/a"), "name\nvalue\n").unwrap();
    let allowed = home.allowed(table::cmdlets().map(|row| row.examples.0.to_owned()));
    let examples = texts_of(&allowed);
    let state = "(Get-ChildItem . -Recurse -Force).ForEach{ \
        $_.FullName, $_.UnixMode, $_.Length, $_.LastWriteTime.Ticks }";
    let outcomes = home.pwsh(
        &format!(
            "Set-Location $HOME/tree; $before = \"$({state})\"; $null = Invoke-Expression $text *>&1
            Set-Location $HOME/tree; $before -ceq \"$({state})\""
        ),
        &examples,
    );
    assert!(
        !outcomes.contains(&"False".into()),
        "{:?}",
        examples.iter().zip(&outcomes)
    );
    assert!(
        outcomes.iter().filter(|outcome| *outcome == "True").count() >= 35,
        "{outcomes:?}"
    );
}
