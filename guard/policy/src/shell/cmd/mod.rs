//! The cmd front end, for a command line as `cmd /c` reads it. Batch files are not read.

mod evaluate;
mod parse;
mod percent;

use super::analysis::Analysis;
use super::call::Cwd;
use super::windows::GAP;

/// How an unknown variable appears in a verdict. It has as many bytes as [`GAP`], so positions hold.
const GAP_SHOWN: &str = "%?%";

pub fn run(analysis: &mut Analysis<'_>, line: &str, cwd: &Cwd) {
    if !analysis.begin(line) {
        return;
    }
    // Variables are filled in before anything else is read, so their values are code.
    let line = percent::expand_variables(analysis, line, cwd);
    let (commands, stop) = parse::line(&line, analysis.level());
    if analysis.report_parse_failure(&line.replace(GAP, GAP_SHOWN), stop) {
        evaluate::line(analysis, &commands, cwd.clone());
    }
}
