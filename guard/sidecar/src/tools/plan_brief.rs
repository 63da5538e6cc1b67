//! A manifest as a compact text for a model.

use cleanup_engine::model::{Item, Manifest, Tier};

use super::Call;
use super::brief_rows::{grouped_rows, item_row, refusal_rows};
use crate::output::Brief;
use crate::words::{Lang, privilege_hint, say, size};

/// How many files of a set are named, unless it is a cache.
const FILES_SHOWN: usize = 5;

pub fn manifest_brief(call: &Call<'_>, manifest: &Manifest) -> Option<Brief> {
    let lang = call.lang;
    call.brief(|brief| {
        brief.add(head_lines(lang, manifest));
        let rows = grouped_rows(lang, &manifest.items, |item| planned_row(lang, item));
        brief.add_section(say!(lang, "brief-items"), rows);

        let privileged = manifest.items.iter().filter(|item| item.needs_privilege());
        brief.add_hints(privilege_hint(lang, call.environment, privileged));
        let refused = refusal_rows(lang, &manifest.refused);
        brief.add_section(say!(lang, "left-out"), refused);
    })
}

fn head_lines(lang: Lang, manifest: &Manifest) -> Vec<String> {
    let mut lines = vec![say!(
        lang,
        "plan-total",
        session = &manifest.session,
        count = manifest.items.len(),
        size = lang.size_of(&manifest.items)
    )];
    if manifest.permanent_bytes > 0 {
        let permanent = size(manifest.permanent_bytes);
        lines.push(say!(lang, "brief-permanent", size = permanent));
    }
    if !manifest.refused.is_empty() {
        lines.push(say!(lang, "brief-refused", count = manifest.refused.len()));
    }
    if manifest.held_in_memory {
        lines.push(say!(lang, "plan-in-memory"));
    }
    lines
}

fn planned_row(lang: Lang, item: &Item) -> String {
    let mut parts = vec![format!("- {}", item_row(lang, item))];
    if item.tier != Tier::L1 {
        parts.extend(lang.largest_files(item, FILES_SHOWN));
    }
    parts.join(" | ")
}
