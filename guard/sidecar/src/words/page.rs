//! What the page shows, in the shapes of `guard/page/web/types.d.ts`.

use std::path::Path;

use cleanup_engine::audit::{Key, Record, Stage};
use cleanup_engine::disk::survey::Survey;
use cleanup_engine::manifest::{Disposition, Item, Kind};
use cleanup_engine::{Narrator, SpelledPath, inert, shown};
use serde_json::{Value, json};

use super::{ENGLISH, Lang, named, say};

/// `field` is `view` for a page that stands alone, and `session` for one that has a server.
pub fn document(lang: Lang, field: &str, value: Value) -> String {
    let keys = ENGLISH
        .lines()
        .filter_map(|line| line.strip_prefix("page-")?.split(' ').next());
    let words: Value = keys
        .map(|key| (key, say!(lang, format!("page-{key}"))))
        .collect();
    let mut data = json!({ "lang": if lang == Lang::Zh { "zh-CN" } else { "en" }, "words": words });
    data[field] = value;
    cleanup_page::document(&data)
}

fn names(path: &str) -> Vec<&str> {
    path.split(std::path::is_separator)
        .filter(|name| !name.is_empty())
        .collect()
}

/// A row for each target. One can be ticked if it can still be applied, or else restored.
pub fn of_run(lang: Lang, record: &Record, redacted: &dyn Fn(String) -> String) -> Value {
    let (manifest, can_apply) = (
        &record.manifest,
        record.stage == Stage::Planned && record.fault.is_none(),
    );
    let text_of = |path: &Path| redacted(inert(&shown(path)));
    let item = |item: &Item| {
        let about = lang.description(item);
        let own = [
            about.what,
            about.why,
            say!(lang, "you-lose", loss = about.loss),
        ];
        // A set's copies have rows of their own.
        let particulars = lang
            .particulars(item)
            .into_iter()
            .filter(|_| item.kind != Kind::Set);
        let cautions = lang.cautions(item).into_iter().filter(|_| can_apply);
        json!({ "tier": item.tier, "notes": own.into_iter().chain(particulars).chain(cautions).map(redacted).collect::<Value>() })
    };
    let row = |key: Key| {
        let (item, target, outcome) = (
            &manifest.items[key.item],
            record.target(key),
            record.outcomes.get(&key),
        );
        let path = text_of(record.path_of(key));
        let is_whole_chore = item.chore.is_some() && item.targets.len() == 1;
        let label = if is_whole_chore {
            redacted(lang.subject(item))
        } else {
            path.clone()
        };
        let mut names = names(&path);
        names.extend((!item.is_on_disk()).then_some(&*label));
        let result = outcome.map(|(_, it)| {
            lang.list(
                [lang.fate(it.fate)]
                    .into_iter()
                    .chain(it.cause.iter().map(|it| lang.explain(it))),
            )
        });
        let keeper = target
            .and_then(|it| it.keeper.as_ref())
            .map(|keeper| say!(lang, "view-keeper", path = named(keeper)));
        json!({
            "item": key.item, "target": key.target, "names": names, "label": label,
            "bytes": (!item.size_is_unknown).then(|| target.map_or(item.bytes, |it| it.reclaimable_bytes)),
            "result": result.map(redacted), "keeper": keeper.map(redacted),
            "canTick": if can_apply { item.disposition != Disposition::Keep } else { record.slots.contains_key(&key) },
        })
    };
    let (title, figures) = match can_apply {
        true => (
            "view-manifest",
            vec![say!(
                lang,
                "figure-estimated",
                size = lang.size_of(&manifest.items)
            )],
        ),
        false => ("report-title", lang.figures(record, record.free)),
    };
    let refused = manifest.refused.iter().map(|it| {
        format!(
            "{:?} {}: {}",
            it.tier,
            text_of(&it.path),
            redacted(inert(&it.why))
        )
    });
    json!({
        "title": say!(lang, title, session = inert(&manifest.session)),
        "figures": figures,
        "disk": disk(lang, record, can_apply),
        "items": manifest.items.iter().map(item).collect::<Value>(),
        "rows": record.keys().map(row).collect::<Value>(),
        "refused": refused.collect::<Value>(),
        "canApply": can_apply,
    })
}

/// Over the manifest's volumes. What was not measured gets no bar.
fn disk(lang: Lang, record: &Record, is_planned: bool) -> Option<Value> {
    let is_here = |volume: &&SpelledPath| !record.is_away(volume);
    let spaces = record.manifest.volumes.iter().map(|share| {
        Some(&share.volume)
            .filter(is_here)
            .and_then(|it| cleanup_engine::disk::space(it))
    });
    let spaces: Vec<_> = spaces.collect::<Option<_>>()?;
    let total: u64 = spaces.iter().map(|it| it.used_bytes + it.free_bytes).sum();
    let moments = match is_planned {
        true => vec![(
            "view-now",
            Some(spaces.iter().map(|it| it.free_bytes).sum()),
        )],
        false => vec![
            ("view-before", record.free.before),
            ("view-after", record.free.after),
        ],
    };
    let bar = |(key, free): (&str, Option<u64>)| {
        Some(
            json!({ "label": say!(lang, key), "used": total.saturating_sub(free?), "total": total }),
        )
    };
    Some(moments.into_iter().filter_map(bar).collect())
}

pub fn of_scan(
    lang: Lang,
    root: &Path,
    found: &Survey,
    mut figures: Vec<String>,
    most: usize,
) -> Value {
    let files = found
        .largest_files
        .iter()
        .map(|(path, stat)| (path, stat.disk_bytes));
    let places = found
        .summary
        .iter()
        .map(|(path, bytes)| (path, *bytes))
        .chain(files);
    let places = places
        .map(|(path, bytes)| (path.clone(), bytes))
        .filter(|(path, _)| path != root);
    let row = |(path, bytes): (std::path::PathBuf, u64)| {
        let label = inert(&shown(&path));
        json!({ "item": 0, "names": names(&label), "label": label, "bytes": bytes })
    };
    let rows: Value = places
        .chain([(root.to_owned(), found.size.disk_bytes)])
        .map(row)
        .collect();
    let is_cut = found.summary.len().max(found.largest_files.len()) >= most;
    figures.extend(is_cut.then(|| say!(lang, "view-partial-map", count = most)));
    json!({ "title": inert(&shown(root)), "figures": figures, "items": [{ "notes": [] }], "rows": rows })
}
