//! Step 9. Estimated, moved to the trash and freed are three figures, and are never mixed.

use std::path::Path;

use cleanup_engine::audit::{Fate, FreeSpace, Record, Row};
use cleanup_engine::manifest::Item;
use cleanup_engine::sandbox::Os;
use cleanup_engine::{Environment, Narrator};

use super::{Lang, named, own_command, quoted, say, size};

impl Lang {
    pub fn fate(self, fate: Fate) -> String {
        say!(self, format!("result-{}", fate.code().replace('_', "-")))
    }

    /// What else there is to say about a row: how a set's files fared, and why something did not go as asked.
    pub fn detail(self, row: &Row<'_>) -> Option<String> {
        let count = |(fate, count): (&Fate, &usize)| {
            say!(
                self,
                "result-count",
                result = self.fate(*fate),
                count = *count
            )
        };
        let counts = row
            .counts
            .iter()
            .filter(|_| row.counts.len() > 1)
            .map(count);
        let parts: Vec<String> = counts
            .chain(row.outcome.cause.iter().map(|cause| self.explain(cause)))
            .collect();
        (!parts.is_empty()).then(|| self.list(parts))
    }

    pub fn figures(self, record: &Record, free: FreeSpace) -> Vec<String> {
        let mut lines = vec![say!(
            self,
            "figure-estimated",
            size = size(record.manifest.estimated_bytes)
        )];
        // v1 recorded no sizes of what it moved.
        if record.stage != cleanup_engine::audit::Stage::Legacy {
            lines.push(say!(
                self,
                "figure-in-trash",
                size = self.size_if_known(record.trashed_bytes())
            ));
            lines.push(say!(
                self,
                "figure-removed",
                size = size(record.removed_bytes())
            ));
        }
        let change = free.after.zip(free.before).map(|(after, before)| {
            format!(
                "{}{}",
                if after < before { '-' } else { '+' },
                size(after.abs_diff(before))
            )
        });
        lines.push(say!(
            self,
            "figure-free",
            before = self.size_if_known(free.before),
            after = self.size_if_known(free.after),
            change = change.unwrap_or_else(|| say!(self, "unknown")),
        ));
        let is_short = frees_less_than_removed(record.removed_bytes(), free);
        lines.extend(
            (is_short && record.manifest.platform == "darwin").then(|| say!(self, "figure-clones")),
        );
        lines.extend(record.needs_afterwards().map(|after| self.after(after)));
        lines.extend(
            record
                .has_unseen_processes
                .then(|| say!(self, "unseen-processes")),
        );
        lines
    }
}

/// By more than the audit and other programs would explain.
fn frees_less_than_removed(removed: u64, free: FreeSpace) -> bool {
    free.after
        .zip(free.before)
        .is_some_and(|(after, before)| after.saturating_sub(before) < removed / 10 * 9)
}

/// We never raise our own privileges, so this is the command that plans those items afresh.
pub fn privilege_hint<'a>(
    lang: Lang,
    environment: &Environment,
    items: impl IntoIterator<Item = &'a Item>,
) -> Option<String> {
    let words = |item: &'a Item| match item.is_on_disk() {
        true => vec![&*item.path],
        false => vec!["--ids".as_ref(), item.id.as_ref()],
    };
    let arguments: Vec<&Path> = std::iter::once("plan".as_ref())
        .chain(items.into_iter().flat_map(words))
        .collect();
    (arguments.len() > 1).then(|| match Os::REAL {
        Os::Linux | Os::Macos => say!(
            lang,
            "hint-privilege",
            command = own_command(environment, &arguments)
        ),
        Os::Windows => say!(
            lang,
            "hint-privilege-windows",
            command = own_command(environment, &arguments)
        ),
    })
}

pub fn markdown(lang: Lang, record: &Record) -> String {
    // Names are in code spans already. A pipe is all that can still break out of a cell.
    let table_row = |cells: &[String]| {
        format!(
            "| {} |",
            cells
                .iter()
                .map(|cell| cell.replace('|', r"\u{7c}"))
                .collect::<Vec<_>>()
                .join(" | ")
        )
    };
    let mut lines = vec![
        format!(
            "# {}",
            say!(
                lang,
                "report-title",
                session = quoted(&record.manifest.session)
            )
        ),
        String::new(),
    ];
    lines.extend(
        lang.figures(record, record.free)
            .iter()
            .map(|figure| format!("- {figure}")),
    );
    lines.extend([
        String::new(),
        say!(lang, "report-columns"),
        "|---|---|---:|---|---|".into(),
    ]);
    for row in record.rows() {
        lines.push(table_row(&[
            format!("{:?}", row.item.tier),
            lang.subject(row.item),
            lang.item_size(row.item),
            lang.fate(row.outcome.fate),
            lang.detail(&row).unwrap_or_default(),
        ]));
    }
    if !record.manifest.refused.is_empty() {
        lines.extend([
            String::new(),
            format!("## {}", say!(lang, "left-out")),
            String::new(),
        ]);
        lines.extend(
            record
                .manifest
                .refused
                .iter()
                .map(|it| format!("- {:?} {}: {}", it.tier, named(&it.path), it.why)),
        );
    }
    lines.join("\n") + "\n"
}

#[test]
fn a_shortfall_is_only_claimed_when_it_was_measured() {
    let with = |after| {
        frees_less_than_removed(
            1000,
            FreeSpace {
                before: Some(50),
                after,
            },
        )
    };
    assert_eq!(
        [Some(1000), Some(500), Some(0), None].map(with),
        [false, true, true, false]
    );
}
