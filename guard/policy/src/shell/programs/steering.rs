//! Files in a project that make a tool run or fetch something, even when it is only asked for its version.

use crate::facts::follow;
use crate::path::AbsPath;
use crate::shell::call::Cwd;
use crate::shell::inquiry::Inquiry;
use crate::verdict::{Finding, Obscurity, Remedy};

/// Blocks the call if one of `files` could steer it.
pub fn check(inquiry: &mut Inquiry<'_>, cwd: &Cwd, files: &str) {
    if let Some(name) = find(inquiry, cwd, files) {
        inquiry.advise(Finding::Opaque(Obscurity::Interpreter), Remedy::LeaveProject.about(name));
    }
}

/// The first of `files` that could lie in or above the working folder. What a person keeps in their home, they chose.
///
/// `name:word` stands for a file that steers only when it holds that word.
pub fn find<'f>(inquiry: &Inquiry<'_>, cwd: &Cwd, files: &'f str) -> Option<&'f str> {
    let facts = inquiry.setting.facts;
    let home = &inquiry.setting.machine.home;
    let mut files = files.split_ascii_whitespace().map(|file| file.split_once(':').unwrap_or((file, ""))).peekable();
    let (first, _) = *files.peek()?;
    let Some(candidates) = cwd.candidates() else { return Some(first) };

    let real_home = follow(facts, home, b".");
    let starts = candidates.iter().map(|folder| follow(facts, folder, b"."));
    let folders = starts.flat_map(|start| start.ancestors().collect::<Vec<_>>());
    let folders: Vec<AbsPath> = folders.filter(|folder| *folder != real_home).collect();
    // JSON can spell a word with escapes.
    let could_hold = |file: &AbsPath, word: &str| {
        word.is_empty() || facts.text_of(file).is_none_or(|text| text.contains(word) || text.contains("\\u00"))
    };
    let steers = |(name, word): &(&str, &str)| {
        let mut paths = folders.iter().map(|folder| folder.join(name));
        paths.any(|file| facts.entry(&file).is_some() && could_hold(&file, word))
    };
    files.find(steers).map(|(name, _)| name)
}
