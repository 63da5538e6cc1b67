//! Generates scripts from a small grammar. They name only stand-ins and builtins, and every loop
//! ends.

use fastrand::Rng;

/// The programs that have stand-ins. `stray` is in no table, so a script that is allowed must never
/// run it.
pub const PROGRAMS: &[&str] = &["ls", "df", "du", "stat", "sort", "wc", "whoami", "stray"];

const START: &str = "x=a y=b n=1 p=ls; ";

/// In every rule, `S` is a script, `C` a call, `W` a word, `V` a variable's name, and `N` a number
/// used only once.
#[rustfmt::skip]
const SCRIPTS: &[&str] = &[
    "S; S", "S; S", "S\nS", "S && S", "S || S", "C && S || S", "C | C", "C | { S; }", "{ S; } | C",
    "! C && S", "( S )", "{ S; }", "{ S; } 2>/dev/null", "{ S; } <missing; C", "{ S; } & wait; C",
    "V=W && C & wait; C", "time C", "time -p C", "time V=W; C", "time { S; }; C",
    "time cd sub && C", "! V=W; C", "if S; then S; fi", "if C; then S; elif C; then S; else S; fi",
    "[ -d W ] && S", "[[ -n W && W == a* ]] || S", "case W in a|b) S;; *.log) S;; *) S;; esac",
    "for V in W W; do S; done", "for V in W; do C && continue; S; done; C",
    "for V in 1 2; do S; C || break; V=W; done; C", "while C; do S; break; done",
    "until C; do S; break; done", "C | while read -r V; do S; done; C", "C | V=W; C",
    "read V <<<W; C", "V=W; S", "S; V=W", "V=W V=W; C", "V=$( S ); C", "V=(W W); ls N \"${V[@]}\"",
    "n=$((n + 2)); C", "(( n > 1 )) && S", "cd sub; C", "cd missing || C", "cd sub && C",
    "set -e; S", "set -u; S", "V=$((1 / 0)); V=W\nC", "{ C # ; stray\n}",
    "{ C <<E\n$( C ) stray\nE\n}", "{ C <<'E'\n$(stray)\nE\n}", "echo W; V=W", "printf '%s' W; V=W",
    "test W = W; V=W", "[[ W =~ W ]]; V=W", "C |& C", "V=(W W); C", "mapfile -t V <a; C",
    "read -r V V <<<W; C", "{ S; } <<<W", "cd W; C", "C || exit 1; S", "for V; do S; done",
    "for V in W; do for V in W W; do C || break; done; C; done", "n=W; S", ": W; V=W",
];
#[rustfmt::skip]
const CALLS: &[&str] = &[
    "ls N W", "ls N W W", "df N W \"$x\" \"$y\"", "stat N \"$x\" W", "du -s N W", "sort -r N ./W",
    "l\\s N W", "'d'f N W", "command ls N W", "LC_ALL=C ls N W", "2>/dev/null df N W",
    "ls N \\\n W 2>&1", "$p N W", "{ls,N} W",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "WW", "WW", "WW", "a", "b", "-l", "x=1", "文", "''", "\"\"", "'c  d'", "'; stray'", "'$(stray)'",
    "\"\\$(stray)\"", "\\;stray", "a#b", "\\ ", "\"'\"", "$'\\t'", "$'\\''", "$V", "${V}", "\"$V\"",
    "\"$V\"", "\"$V/a\"", "\"${V:-z}\"", "\"${V%a}\"", "${#V}", "$?", "$n", "$((n * 2))", "~",
    "~/a", "\"$HOME\"", "\"$PWD\"", "\"$TMPDIR\"", "{a,b}", "{a,b,}", "{1..3}", "{a,{b,c}d}",
    "{,a}", "{}", "*", "*.log", "?", "[ab]", "sub/*", "'*'", "$( C )", "\"$( S )\"", "`ls N`",
    "$(wc -l <a)", "$(whoami)", "=a", "~nobody-here", "[", "*.none", "~+", "a:~", "**/*.log",
    "[!a]", "[a-]", "$1", "\"$@\"", "$_", "\"$V:h\"", "\"${V:1}\"", "\"${V:-W}\"", "\"${V/a/b}\"",
    "${V[@]}", "\"a${V[@]}\"", "${#V[@]}", "$((n - 2))", "$((V))", "{W,W}", "{3..1}", "$", "^a",
    "%",
];
/// What a rule is replaced by at the greatest depth.
const PLAIN_WORDS: &[&str] = &["a", "'c d'", "\"$x\"", "$y"];
/// Stray characters. One put in at random finds text that a shell reads differently from us.
const SLIPS: &[u8] = b"{}[]()'\"`\\$#!~=^%:,*?&|;< \n";
/// Names that are copied as they are, though they hold the letter of a rule.
const KEPT: &[&str] = &["LC_ALL=C", "PWD"];

/// An endless supply of random scripts.
pub struct ScriptGenerator {
    random: Rng,
    /// How many times the current script has used `N`.
    numbers: usize,
}

impl ScriptGenerator {
    pub fn with_seed(seed: u64) -> ScriptGenerator {
        ScriptGenerator {
            random: Rng::with_seed(seed),
            numbers: 0,
        }
    }

    fn expand(&mut self, mut rule: &str, depth: usize, script: &mut String) {
        while let Some(letter) = rule.chars().next() {
            let kept = KEPT.iter().find(|name| rule.starts_with(**name));
            let (token, rest) = rule.split_at(kept.map_or(letter.len_utf8(), |name| name.len()));
            rule = rest;
            let choices = match token {
                "S" if depth < 3 && (depth == 0 || self.random.bool()) => SCRIPTS,
                "S" | "C" => CALLS,
                "W" if depth < 5 => WORDS,
                "W" => PLAIN_WORDS,
                "V" => &["x", "y"],
                // A unique number keeps a vague call from standing for every other call to the same
                // program.
                "N" => {
                    self.numbers += 1;
                    script.push_str(&self.numbers.to_string());
                    continue;
                }
                _ => {
                    script.push_str(token);
                    continue;
                }
            };
            let chosen = choices[self.random.usize(..choices.len())];
            self.expand(chosen, depth + 1, script);
        }
    }
}

impl Iterator for ScriptGenerator {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let mut script = String::from(START);
        self.numbers = 0;
        self.expand("S\nls N \"$x\" \"$y\"", 0, &mut script);
        // A slip could keep such a loop from ending.
        if self.random.bool() && !script.contains("while") && !script.contains("until") {
            let at = script.floor_char_boundary(self.random.usize(START.len()..script.len()));
            script.insert(at, SLIPS[self.random.usize(..SLIPS.len())].into());
        }
        Some(script)
    }
}
