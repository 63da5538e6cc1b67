//! Gives "old", "large" and "files" a meaning where the sentence leaves it open. Each is said back.

use super::clauses::Clause;
use super::names::LocalNames;
use super::word::{Folder, Role, Token};
use crate::rules::{App, Doubt, DoubtCause, Facet, FileType, Focus, Sort, Subject};

/// What "old" means for projects, models and the person's own files.
const OLD_DAYS: u32 = 90;
const LARGE_BYTES: u64 = 100 << 20;

/// Whether a clause that does not keep has one of `roles`.
fn wants(clauses: &[Clause], roles: &[Role]) -> bool {
    let mut wanting = clauses.iter().filter(|clause| !clause.keeps());
    wanting.any(|clause| clause.has(roles))
}

/// "Large videos" have a least size, whereas 「微信比较大」 only complains.
pub(super) fn fill_size(focus: &mut Focus, clauses: &[Clause]) {
    let is_described = |pair: &[Token]| pair[0].is(Role::Large) && !pair[1].is(Role::Clean);
    let mut pairs = clauses.iter().flat_map(|clause| clause.tokens.windows(2));
    let is_about_files = wants(clauses, &[Role::Large]) && wants(clauses, &[Role::Files]);
    if is_about_files || pairs.any(is_described) {
        focus.min_bytes.get_or_insert(LARGE_BYTES);
    }
}

/// "Large files" and "everything in Downloads older than a year" are files of any type.
pub(super) fn pick_files(
    focus: &mut Focus,
    clauses: &[Clause],
    says_old: bool,
    names: &LocalNames,
) {
    let says_files = wants(clauses, &[Role::Files]);
    let has_number = focus.min_bytes.is_some() || focus.older_than_days.is_some();
    if focus.wanted.is_empty() && says_files && focus.min_bytes.is_some() {
        focus.narrow_to(&[], &[FileType::Any]);
    }

    let is_personal = |subject: &Subject| {
        let mut personal = names
            .folders
            .iter()
            .filter(|(folder, _)| **folder != Folder::Home);
        personal.any(|(_, path)| subject.places[0].path.starts_with(path))
    };
    for subject in &mut focus.wanted {
        if !subject.is_only_places() || subject.has_named_place() {
            continue;
        }
        if (says_files && (has_number || says_old)) || (has_number && is_personal(subject)) {
            subject.types.push(FileType::Any);
        }
    }
}

/// Gives an age to the request whose clause `about_old` asks for what is old.
///
/// Caches and logs need none. It fails where only some of what is wanted does.
pub(super) fn fill_age(
    focus: &mut Focus,
    about_old: Option<&Clause>,
    apps: &[App],
) -> Result<(), Doubt> {
    let needs_age = |subject: &&Subject| {
        let is_models = subject.facets.contains(&Facet::Sort(Sort::Models));
        let is_precious = is_models || !subject.types.is_empty() || subject.is_only_places();
        (is_precious || subject.is_about_projects(apps)) && !subject.has_named_place()
    };
    let count = focus.wanted.iter().filter(needs_age).count();
    if let Some(clause) = about_old.filter(|_| count > 0 && focus.older_than_days.is_none()) {
        if count < focus.wanted.len() {
            return Err(clause.doubt(DoubtCause::Limit));
        }
        focus.older_than_days = Some(OLD_DAYS);
    }
    focus.is_unused &= focus.older_than_days.is_some();
    Ok(())
}
