//! Judges `ps`. It only reads, but it shows each process's environment under many spellings of `e`.
//!
//! `-e` means every process. But when Linux's `ps` cannot make sense of its arguments that way, it
//! reads them all again as BSD's, where `e` means the environment. So `-e` is allowed only beside
//! flags that cannot fail the first reading.

use super::options::{Grammar, Scanned, scan};
use crate::shell::analysis::Analysis;
use crate::shell::call::ProgramCall;
use crate::shell::value::Value;
use crate::verdict::{AdviceKind, Finding, OpaqueReason};

/// The flags beside which `-e` means every process, when `ps` chooses the columns.
const WITH_FULL_FORMAT: &str = "-e -f -F -l -w --sort= --no-headers --no-heading --forest";
/// The same, when the call chooses the columns.
const WITH_OWN_FORMAT: &str = "-e -w -o= --format= --sort= --no-headers --no-heading --forest";
/// These take a value in every reading, so its letters are no flags.
const WITH_VALUE: [&str; 11] = [
    "-o", "o", "-O", "-p", "-C", "-U", "--format", "--sort", "--user", "--pid", "--ppid",
];

pub fn judge(analysis: &mut Analysis<'_>, call: ProgramCall<'_>) {
    let is_known = |argument: &&Value| argument.literal().is_some() || argument.is_number();
    if let Some(unknown) = call.arguments.iter().find(|argument| !is_known(argument)) {
        let advice = AdviceKind::SpellOut.about(unknown.spelled_with("…"));
        return analysis.advise(Finding::Opaque(OpaqueReason::UnknownValue), advice);
    }

    let words: Vec<String> = call
        .arguments
        .iter()
        .map(|argument| argument.spelled_with("1"))
        .collect();
    // Newer versions also have a column for the environment.
    let names_column = words.iter().any(|word| word.contains("env"));
    if names_column || (could_have_flag_e(&words) && !means_every_process(call.arguments)) {
        let advice = AdviceKind::UseInstead.about("ps -A -o pid,user,rss,args");
        analysis.advise(Finding::Environment, advice);
    }
}

fn means_every_process(arguments: &[Value]) -> bool {
    let has_only_flags = |scanned: Scanned<'_>| scanned.operands.is_empty();
    [WITH_FULL_FORMAT, WITH_OWN_FORMAT]
        .iter()
        .any(|flags| scan(Grammar::of(flags), arguments).is_ok_and(has_only_flags))
}

/// Whether some reading of `words` has the flag `e`, which macOS spells `-E`.
fn could_have_flag_e(words: &[String]) -> bool {
    let mut words = words.iter().peekable();
    while let Some(word) = words.next() {
        let is_long = word.starts_with("--");
        let letters = word.split('o').next().unwrap_or_default();
        if !is_long && letters.contains(['e', 'E']) {
            return true;
        }
        let ends_in_format_flag = !is_long && word.find('o') == Some(word.len().saturating_sub(1));
        let is_plain_cluster = letters.chars().all(|letter| "-aAcfhlmrwx".contains(letter));
        if WITH_VALUE.contains(&word.as_str()) || (ends_in_format_flag && is_plain_cluster) {
            // A system that takes no value here would read a word with a dash as more flags.
            words.next_if(|value| !value.starts_with('-') || is_long);
        }
    }
    false
}
