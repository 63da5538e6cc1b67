//! The cmd front end, for a command line as `cmd /c` reads it. Batch files are not read.
//!
//! A line goes through these steps, which are in the order that cmd itself takes them:
//!
//! 1. [`percent`] fills in `%NAME%`. That comes before parsing, so a variable's value is code. A
//!    value that is not known becomes [`GAP`].
//! 2. [`parse`] splits the line into commands, groups, `if` and `for`, and takes out the
//!    redirections. At anything it does not know it stops, and the line is blocked.
//! 3. [`evaluate`] visits every command, whether or not its condition would hold. It fills in the
//!    variables of `for`, judges the redirections, and follows `cd` and `set` itself.
//! 4. Every other command goes to [`super::programs`]: a built-in one as words, and a program with
//!    the rest of the line as one string, which is how Windows passes it.

mod evaluate;
mod parse;
mod percent;

use super::analysis::Analysis;
use super::call::Cwd;
use super::windows::GAP;

/// How an unknown variable appears in a verdict. It has as many bytes as [`GAP`], so positions
/// hold.
const GAP_SHOWN: &str = "%?%";

/// Judges one command line.
pub fn run(analysis: &mut Analysis<'_>, line: &str, cwd: &Cwd) {
    if !analysis.begin(line) {
        return;
    }
    let line = percent::expand_variables(analysis, line, cwd);
    let (commands, failure) = parse::line(&line, analysis.level());
    if analysis.report_parse_failure(&line.replace(GAP, GAP_SHOWN), failure) {
        evaluate::line(analysis, &commands, cwd.clone());
    }
}
