//! What a discovery tells a person, beside its proposals.

use cleanup_engine::discover::{Account, Discovery, Explained};
use cleanup_engine::inert;

use super::listing::{gauge, section};
use crate::words::{Lang, named, quoted, say, size};

pub fn context_lines(lang: Lang, found: &Discovery) -> Vec<String> {
    let own = found.own.iter().map(|item| {
        format!(
            "{:>10}  {}  {} ({})",
            size(item.reclaimable_bytes),
            item.description.what,
            lang.subject(item),
            item.id
        )
    });
    let explained = found.explained.iter().flat_map(
        |Explained {
             remedy,
             paths,
             bytes,
             is_partial,
         }| {
            let amount = lang.size_if_known(*bytes)
                + if *is_partial && bytes.is_some() {
                    "+"
                } else {
                    ""
                };
            let paths = lang.list(paths.iter().take(3).map(|path| named(path)));
            [
                format!("{amount:>10}  {}  {paths}", inert(lang.pick(&remedy.what))),
                format!("{:12}{}", "", lang.remedy(remedy)),
            ]
        },
    );
    let mut lines = [
        section(say!(lang, "discover-own"), own),
        section(say!(lang, "discover-explained"), explained),
    ]
    .concat();
    lines.extend(
        found
            .account
            .iter()
            .flat_map(|account| account_lines(lang, account)),
    );
    if !found.project_folders.is_empty() {
        let folders = lang.list(
            found
                .project_folders
                .iter()
                .take(8)
                .map(|folder| named(folder)),
        );
        lines.extend([
            String::new(),
            say!(lang, "discover-projects", folders = folders),
        ]);
    }
    lines.extend(found.goal.iter().map(|goal| match goal.short_by {
        0 => say!(
            lang,
            "goal-reached",
            size = size(goal.bytes),
            count = found.suggested.len()
        ),
        short => say!(
            lang,
            "goal-out-of-reach",
            size = size(goal.bytes),
            short = size(short)
        ),
    }));
    lines
}

fn account_lines(lang: Lang, account: &Account) -> Vec<String> {
    let mut rows = vec![(account.proposed_bytes, say!(lang, "account-proposed"))];
    rows.extend(
        account
            .folders
            .iter()
            .map(|(path, bytes)| (*bytes, named(path))),
    );
    rows.push((account.rest_bytes, say!(lang, "account-rest")));
    rows.extend(account.held.iter().map(|(process, bytes)| {
        (
            *bytes,
            say!(
                lang,
                "account-held",
                name = quoted(&process.name),
                pid = process.pid.to_string()
            ),
        )
    }));
    rows.push(match u64::try_from(account.unexplained_bytes) {
        Ok(bytes) => (
            bytes,
            say!(
                lang,
                "account-unexplained",
                count = account.unreadable_count
            ),
        ),
        Err(_) => (
            account.unexplained_bytes.unsigned_abs(),
            say!(lang, "account-shared"),
        ),
    });
    let rows = rows
        .into_iter()
        .map(|(bytes, label)| format!("{} {label}", gauge(bytes, account.used_bytes)));
    let (used, free) = (size(account.used_bytes), size(account.free_bytes));
    let heading = say!(
        lang,
        "account-head",
        path = named(&account.volume),
        used = used,
        free = free
    );
    section(
        heading,
        rows.chain(
            account
                .is_truncated
                .then(|| say!(lang, "walk-truncated", limit = "timeoutMs")),
        ),
    )
}
