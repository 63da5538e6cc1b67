//! What the page shows, in the shapes that `guard/page/web/types.d.ts` declares.

use std::collections::BTreeMap;
use std::path::Path;

use cleanup_engine::audit::{Narrator, Record, Stage};
use cleanup_engine::disk::survey::Survey;
use cleanup_engine::disk::{self, Space};
use cleanup_engine::model::{Item, Outcome, Refusal, TargetKey, Tier};
use cleanup_engine::{inert, shown};
use serde::Serialize;

use super::{Lang, named, say};

/// What a page is handed when it loads.
#[derive(Serialize)]
struct PageData<'a> {
    lang: &'static str,
    words: BTreeMap<&'static str, String>,
    #[serde(flatten)]
    start: Start<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Start<'a> {
    /// The page stands alone, and has all that it shows.
    View(Box<View>),
    /// The page has a server, and first asks it for this run, or for the history.
    Session(Option<&'a str>),
}

/// A run, or the map of a scan.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    title: String,
    figures: Vec<String>,
    disk: Option<Vec<DiskBar>>,
    items: Vec<ItemNotes>,
    rows: Vec<PageRow>,
    refused: Vec<String>,
    can_apply: bool,
}

/// How full the volumes are at one moment.
#[derive(Serialize)]
struct DiskBar {
    label: String,
    used: u64,
    total: u64,
}

#[derive(Default, Serialize)]
struct ItemNotes {
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<Tier>,
    notes: Vec<String>,
}

/// One target, or one place of a scan.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct PageRow {
    item: usize,
    target: usize,
    /// The names from the top of the disk down to the row, which place it in the map.
    names: Vec<String>,
    label: String,
    bytes: Option<u64>,
    result: Option<String>,
    keeper: Option<String>,
    can_tick: bool,
}

/// Returns a page that needs no server.
pub fn standalone(lang: Lang, view: View) -> String {
    document(lang, Start::View(Box::new(view)))
}

/// Returns the page that the review server serves.
pub fn served(lang: Lang, session: Option<&str>) -> String {
    document(lang, Start::Session(session))
}

fn document(lang: Lang, start: Start<'_>) -> String {
    let lines = lang.files().iter().flat_map(|file| file.source.lines());
    let keys = lines.filter_map(|line| line.strip_prefix("page-")?.split(' ').next());
    let data = PageData {
        lang: match lang {
            Lang::Zh => "zh-CN",
            Lang::En => "en",
        },
        words: keys
            .map(|key| (key, say!(lang, format!("page-{key}"))))
            .collect(),
        start,
    };
    cleanup_page::document(&serde_json::to_value(data).expect("a page has only text for keys"))
}

impl View {
    /// Shows a run with a row for each target. Each name passes through `redacted`.
    pub fn of_run(lang: Lang, record: &Record, redacted: &dyn Fn(String) -> String) -> View {
        let manifest = &record.manifest;
        let can_apply = record.stage == Stage::Planned && record.fault.is_none();
        let run = RunWording {
            lang,
            record,
            redacted,
            can_apply,
        };
        let title = if can_apply {
            "view-manifest"
        } else {
            "report-title"
        };
        View {
            title: say!(lang, title, session = inert(&manifest.session)),
            figures: run.figures(),
            disk: run.disk_bars(),
            items: manifest.items.iter().map(|item| run.notes(item)).collect(),
            rows: manifest.keys().map(|key| run.row(key)).collect(),
            refused: manifest
                .refused
                .iter()
                .map(|refusal| run.refusal(refusal))
                .collect(),
            can_apply,
        }
    }

    /// Shows the map of a scan whose lists were cut at `most` rows.
    pub fn of_scan(
        lang: Lang,
        root: &Path,
        found: &Survey,
        mut figures: Vec<String>,
        most: usize,
    ) -> View {
        let folders = found.summary.iter().map(|(path, bytes)| (path, *bytes));
        let files = found
            .largest_files
            .iter()
            .map(|(path, stat)| (path, stat.disk_bytes));
        let mut rows: Vec<PageRow> = folders
            .chain(files)
            .filter(|(path, _)| *path != root)
            .map(|(path, bytes)| PageRow::of_place(path, bytes))
            .collect();
        rows.push(PageRow::of_place(root, found.size.disk_bytes));

        if found.summary.len().max(found.largest_files.len()) >= most {
            figures.push(say!(lang, "view-partial-map", count = most));
        }
        View {
            title: shown(root),
            figures,
            items: vec![ItemNotes::default()],
            rows,
            ..View::default()
        }
    }
}

impl PageRow {
    fn of_place(path: &Path, bytes: u64) -> PageRow {
        let label = shown(path);
        PageRow {
            names: names_in(&label),
            label,
            bytes: Some(bytes),
            ..PageRow::default()
        }
    }
}

fn names_in(path: &str) -> Vec<String> {
    let names = path.split(std::path::is_separator);
    names
        .filter(|name| !name.is_empty())
        .map(String::from)
        .collect()
}

struct RunWording<'a> {
    lang: Lang,
    record: &'a Record,
    redacted: &'a dyn Fn(String) -> String,
    can_apply: bool,
}

impl RunWording<'_> {
    fn figures(&self) -> Vec<String> {
        if self.can_apply {
            let total = self.lang.size_of(&self.record.manifest.items);
            vec![say!(self.lang, "figure-estimated", size = total)]
        } else {
            self.lang.figures(self.record, self.record.free)
        }
    }

    fn notes(&self, item: &Item) -> ItemNotes {
        let lang = self.lang;
        let description = lang.description(item);
        let mut notes = vec![
            description.what,
            description.why,
            say!(lang, "you-lose", loss = description.loss),
        ];
        // The files of a list have rows of their own.
        if !item.is_list() {
            notes.extend(lang.particulars(item));
        }
        if self.can_apply {
            notes.extend(lang.cautions(item));
        }
        ItemNotes {
            tier: Some(item.tier),
            notes: notes.into_iter().map(self.redacted).collect(),
        }
    }

    /// A row can be ticked if it can still be applied, or else restored.
    fn row(&self, key: TargetKey) -> PageRow {
        let manifest = &self.record.manifest;
        let item = &manifest.items[key.item];
        let target = manifest.target(key);
        let path = (self.redacted)(shown(manifest.path_of(key)));

        let mut names = names_in(&path);
        let is_whole_chore = !item.can_be_undone() && item.targets.len() == 1;
        let label = if is_whole_chore {
            (self.redacted)(self.lang.subject(item))
        } else {
            path
        };
        // Several items share one store, so each gets a place below it.
        if !item.is_on_disk() {
            names.push(label.clone());
        }

        let bytes = target.map_or(item.bytes, |target| target.reclaimable_bytes);
        let outcome = self.record.outcomes.get(&key);
        let keeper = target.and_then(|target| target.keeper.as_deref());
        PageRow {
            item: key.item,
            target: key.target,
            names,
            label,
            bytes: (!item.size_is_unknown).then_some(bytes),
            result: outcome.map(|(_, outcome)| self.result(outcome)),
            keeper: keeper.map(|keeper| self.keeper(keeper)),
            can_tick: if self.can_apply {
                !item.needs_privilege()
            } else {
                self.record.slots.contains_key(&key)
            },
        }
    }

    fn result(&self, outcome: &Outcome) -> String {
        let mut parts = vec![self.lang.status(outcome.status)];
        if let Some(cause) = &outcome.cause {
            parts.push(self.lang.explain(cause));
        }
        (self.redacted)(self.lang.list(parts))
    }

    fn keeper(&self, keeper: &Path) -> String {
        (self.redacted)(say!(self.lang, "view-keeper", path = named(keeper)))
    }

    fn refusal(&self, refusal: &Refusal) -> String {
        let why = inert(&self.lang.why_refused(refusal));
        (self.redacted)(format!(
            "{:?} {}: {why}",
            refusal.tier,
            shown(&refusal.path)
        ))
    }

    /// Adds up the manifest's volumes. A moment that was not measured gets no bar.
    fn disk_bars(&self) -> Option<Vec<DiskBar>> {
        let spaces = self.spaces()?;
        let total: u64 = spaces
            .iter()
            .map(|space| space.used_bytes + space.free_bytes)
            .sum();
        let moments = if self.can_apply {
            vec![(
                "view-now",
                Some(spaces.iter().map(|space| space.free_bytes).sum()),
            )]
        } else {
            let free = self.record.free;
            vec![("view-before", free.before), ("view-after", free.after)]
        };
        let bars = moments.into_iter().filter_map(|(key, free)| {
            Some(DiskBar {
                label: say!(self.lang, key),
                used: total.saturating_sub(free?),
                total,
            })
        });
        Some(bars.collect())
    }

    fn spaces(&self) -> Option<Vec<Space>> {
        let manifest = &self.record.manifest;
        let mut spaces = Vec::new();
        for share in &manifest.volumes {
            if manifest.is_away(&share.volume) {
                return None;
            }
            spaces.push(disk::space(&share.volume)?);
        }
        Some(spaces)
    }
}
