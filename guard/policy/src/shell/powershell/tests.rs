//! Our reading beside a real PowerShell's. What it runs here can only print: its `PATH` holds stand-ins alone.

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

#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "gci", "gci ", "echo a", "du ", "; df ", " ", " ", " ", ";", "\n", "\r", "|", "| % ", "| ? ", "&&", "&", "& ", "(",
    ")", "{", "}", "{ df }", "(df)", "$(", "$(df)", "@(", "@{", "@{a=", "`", "`\n", "'", "\"", "''", "“", "’", "–", "#",
    "<#", "#>", "$a", "$a=", "${a}", "$_", "$", ".", ".b", "..", "::", ":", "[", "]", "[int]", "[0]", ",", "1", "1kb",
    "+", "-", "++", "!", "*", "-eq ", "-not ", "-Force", "=", "if ", "if (1) ", " else ", "foreach ($a in 1) ", "try ",
    " catch ", "return ", "2>$null", "2>&1", ">", "@'\n", "\n'@", "@\"\n", "\n\"@", " ? 1 : ", "é",
];
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "a", "-b", "--c", "/", "\\", "=", ",", ".", ":", " ", " ", "'", "\"", "''", "\"\"", "'c d'", "\"e f\"", "`", "`t",
    "` ", "$one", "${one}", "\"$two\"", "$both", "$(\"g\")", "('h' + $one)", "$HOME", "~", "$", "#", "@", "1", "01",
    "1kb", "-1", "%", "!", "+", "]", "“", "’", "–", "文",
];
const VARIABLES: &str = "$one = 'v'; $two = 'p  q'; $both = 'r', 's t'; ";

/// A folder that is PowerShell's home, working folder and `PATH`.
struct Bench(tempfile::TempDir);

impl Bench {
    fn new() -> Bench {
        let folder = tempfile::tempdir().unwrap();
        let stand_in = folder.path().join("du");
        fs::write(
            &stand_in,
            "#!/bin/sh\nfor word; do printf '<%s>' \"$word\"; done; echo\n",
        )
        .unwrap();
        fs::set_permissions(stand_in, fs::Permissions::from_mode(0o755)).unwrap();
        fs::create_dir(folder.path().join("tree")).unwrap();
        Bench(folder)
    }

    /// What `body` prints for each of `inputs`, which it finds in `$text`.
    fn pwsh(&self, body: &str, inputs: &[String]) -> Vec<String> {
        let path = std::env::var_os("PATH").unwrap();
        let pwsh = std::env::split_paths(&path)
            .map(|folder| folder.join("pwsh"))
            .find(|it| it.exists())
            .unwrap();
        let home = self.0.path();
        fs::write(home.join("inputs"), inputs.join("\0")).unwrap();
        let script = format!(
            "$env:PATH = $HOME; foreach ($text in [IO.File]::ReadAllText(\"$HOME/inputs\").Split([char]0)) {{
                [Console]::Write(\"$(try {{ {body} }} catch {{ 'failed' }})`0\") }}"
        );
        let mut command = Command::new(pwsh);
        command
            .env_clear()
            .env("HOME", home)
            .env("TMPDIR", home)
            .env("PATH", &path)
            .current_dir(home.join("tree"));
        command.envs(std::env::var_os("DOTNET_ROOT").map(|root| ("DOTNET_ROOT", root)));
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

    /// The calls in `script`, if it is allowed.
    fn calls(&self, scripts: impl Iterator<Item = String>) -> (Vec<String>, Vec<Vec<Vec<Value>>>) {
        let machine =
            Machine::with_home(AbsPath::parse(Os::Linux, self.0.path().to_str().unwrap()).unwrap());
        let l0 = L0::new(&machine, &NoFacts);
        let setting = Setting {
            machine: &machine,
            l0: &l0,
            facts: &NoFacts,
            cwd: None,
        };
        let allowed = |script: String| {
            let mut analysis = Analysis::new(&setting);
            super::run(
                &mut analysis,
                &script,
                &Cwd::any_of([machine.home.join("tree")]),
            );
            let calls = analysis.calls.clone();
            (analysis.verdict().finding == Finding::ReadOnly).then_some((script, calls))
        };
        scripts
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter_map(allowed)
            .unzip()
    }
}

fn soup(seed: u64, tokens: &[&str], count: usize) -> impl Iterator<Item = String> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..count).map(move |_| {
        (0..random.usize(1..9))
            .map(|_| *random.choice(tokens).unwrap())
            .collect()
    })
}

#[test]
#[ignore = "needs pwsh"]
fn what_we_allow_parses_there_to_the_same_commands() {
    let bench = Bench::new();
    let (scripts, calls) = bench.calls(soup(1, TOKENS, 150_000));
    assert!(scripts.len() > 5_000, "{}", scripts.len());
    let found = bench.pwsh(
        "$faults = $null; $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$faults)
        if ($faults) { throw }
        $tree.FindAll({ $args[0] -is [Management.Automation.Language.CommandAst] }, $true) | % GetCommandName",
        &scripts,
    );
    let differs = |((_, calls), found): &((&String, &Vec<Vec<Value>>), &String)| {
        let theirs: BTreeSet<&str> = found
            .split_whitespace()
            .map(|name| aliases::resolve(name, Os::Linux))
            .collect();
        theirs != calls.iter().map(|call| call[0].head()).collect()
    };
    let wrong: Vec<_> = scripts
        .iter()
        .zip(&calls)
        .zip(&found)
        .filter(differs)
        .map(|((it, _), found)| (it, found))
        .collect();
    assert!(
        wrong.is_empty(),
        "{} of {}: {:?}",
        wrong.len(),
        scripts.len(),
        &wrong[..wrong.len().min(60)]
    );
}

#[test]
#[ignore = "needs pwsh"]
fn a_program_gets_the_arguments_that_we_say_it_will() {
    let bench = Bench::new();
    let (scripts, calls) =
        bench.calls(soup(2, FRAGMENTS, 4_000).map(|words| format!("{VARIABLES}du -- {words}")));
    let shown = |call: &[Value]| {
        call[1..]
            .iter()
            .map(|it| Some(format!("<{}>", it.literal()?)))
            .collect::<Option<String>>()
    };
    let (scripts, ours): (Vec<String>, Vec<String>) = scripts
        .into_iter()
        .zip(&calls)
        .filter_map(|(script, calls)| Some((script, shown(&calls[0])?)))
        .unzip();
    assert!(scripts.len() > 700, "{}", scripts.len());
    let theirs = bench.pwsh("Invoke-Expression $text", &scripts);
    let cases = scripts
        .iter()
        .map(|script| &script[VARIABLES.len()..])
        .zip(ours.iter().zip(&theirs));
    let wrong: Vec<_> = cases.filter(|(_, (ours, theirs))| ours != theirs).collect();
    assert!(
        wrong.is_empty(),
        "{} of {}: {:?}",
        wrong.len(),
        scripts.len(),
        &wrong[..wrong.len().min(60)]
    );
}

#[test]
#[ignore = "needs pwsh"]
fn a_shortened_parameter_means_there_what_it_means_here() {
    let (mut asked, mut ours) = (Vec::new(), Vec::new());
    for row in table::cmdlets() {
        let grammar = row.grammar.unwrap();
        for (cmdlet, (name, _)) in row
            .names
            .listed
            .split(' ')
            .flat_map(|it| grammar.entries().map(move |entry| (it, entry)))
        {
            let shortest = if grammar.abbreviates { 2 } else { name.len() };
            for given in (shortest..=name.len()).map(|length| &name[..length]) {
                let (meant, takes) = named::parameter(grammar, given).unwrap();
                asked.push(format!("{cmdlet} {}", &given[1..]));
                ours.push((meant, takes != Takes::Nothing));
            }
        }
    }
    let theirs = Bench::new().pwsh(
        "$name, $given = -split $text; if ($name -ne $last) { $last = $name; $command = Get-Command $name -ea Ignore }
        $found = $command.ResolveParameter($given); @($found.Name) + $found.Aliases; -not $found.SwitchParameter",
        &asked,
    );
    let known: Vec<_> = asked
        .iter()
        .zip(ours)
        .zip(&theirs)
        .filter(|(_, theirs)| *theirs != "failed")
        .collect();
    assert!(known.len() > 500, "{}", known.len());
    let differs = |((_, (meant, takes_value)), theirs): &&((&String, (&str, bool)), &String)| {
        // A value that we take for an operand is checked all the same.
        !theirs
            .split(' ')
            .any(|name| name.eq_ignore_ascii_case(&meant[1..]))
            || (*takes_value && theirs.ends_with("False"))
    };
    let wrong: Vec<_> = known.iter().filter(differs).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
#[ignore = "needs pwsh"]
fn its_aliases_are_ours_and_its_own_variables_are_not_plain() {
    let bench = Bench::new();
    let names: Vec<String> = aliases::ALIASES
        .iter()
        .flat_map(|(_, names)| names.split(' '))
        .map(String::from)
        .collect();
    let targets = bench.pwsh("(Get-Alias).Where{ $_.Name -eq $text }.Definition", &names);
    for (name, target) in names
        .iter()
        .zip(&targets)
        .filter(|(_, target)| !target.is_empty())
    {
        assert_eq!(
            aliases::resolve(name, Os::Linux),
            target.to_ascii_lowercase()
        );
    }
    let own =
        bench.pwsh("(Get-Variable -Exclude text).Name", &[String::new()])[0].to_ascii_lowercase();
    assert!(own.contains("psdefaultparametervalues"));
    assert_eq!(
        own.split(' ')
            .filter(|name| variables::is_plain(name))
            .collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
#[ignore = "needs pwsh"]
fn the_cmdlets_allowed_examples_change_nothing() {
    let bench = Bench::new();
    fs::write(bench.0.path().join("tree/a"), "name\nvalue\n").unwrap();
    let (examples, _) = bench.calls(table::cmdlets().map(|row| row.examples.0.to_owned()));
    let state = "(Get-ChildItem . -Recurse -Force).ForEach{ $_.FullName, $_.UnixMode, $_.Length, $_.LastWriteTime.Ticks }";
    let outcomes = bench.pwsh(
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
