//! Steering files: those in a project that make a tool run or fetch something, even when it is only
//! asked for its version.

use crate::facts::{Facts, follow};
use crate::judge::Setting;
use crate::path::AbsPath;
use crate::shell::analysis::Analysis;
use crate::shell::call::Cwd;
use crate::verdict::{AdviceKind, Finding, OpaqueReason};

/// A steering file. A table writes it as `name`, or as `name:word` when it steers only if it holds
/// that word.
struct SteeringFile<'t> {
    name: &'t str,
    word: Option<&'t str>,
}

impl<'t> SteeringFile<'t> {
    fn parse(written: &'t str) -> SteeringFile<'t> {
        match written.split_once(':') {
            Some((name, word)) => SteeringFile {
                name,
                word: Some(word),
            },
            None => SteeringFile {
                name: written,
                word: None,
            },
        }
    }

    fn is_in(&self, facts: &dyn Facts, folder: &AbsPath) -> bool {
        let file = folder.join(self.name);
        // JSON can spell a word with escapes.
        let could_hold = |word| {
            facts
                .text_of(&file)
                .is_none_or(|text| text.contains(word) || text.contains(r"\u00"))
        };
        facts.entry(&file).is_some() && self.word.is_none_or(could_hold)
    }
}

/// Blocks the call if one of `files` could steer it.
pub fn check(analysis: &mut Analysis<'_>, cwd: &Cwd, files: &str) {
    if let Some(name) = find(analysis, cwd, files) {
        let advice = AdviceKind::LeaveProject.about(name);
        analysis.advise(Finding::Opaque(OpaqueReason::Interpreter), advice);
    }
}

/// Returns the first of `files` that could lie in or above the working folder.
pub fn find<'t>(analysis: &Analysis<'_>, cwd: &Cwd, files: &'t str) -> Option<&'t str> {
    if files.is_empty() {
        return None;
    }
    let mut files = files.split_ascii_whitespace().map(SteeringFile::parse);
    let Some(starts) = cwd.candidates() else {
        // In a folder that is not known, any of them could be there.
        return files.next().map(|file| file.name);
    };

    let facts = analysis.setting.facts;
    let folders = project_folders(analysis.setting, starts);
    let found = files.find(|file| folders.iter().any(|folder| file.is_in(facts, folder)))?;
    Some(found.name)
}

/// Returns the folders at or above `starts`. The home is left out, because the person chose what
/// they keep there.
fn project_folders(setting: &Setting<'_>, starts: &[AbsPath]) -> Vec<AbsPath> {
    let home = follow(setting.facts, &setting.machine.home, b".");
    let mut folders = Vec::new();
    for start in starts {
        let start = follow(setting.facts, start, b".");
        folders.extend(start.ancestors().filter(|folder| *folder != home));
    }
    folders
}
