//! Makes the sizes of many items add up: each thing is counted once, and counted if all its names go.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use cleanup_disk::Identity;
use cleanup_disk::survey::{TaskControl, measure};

use crate::manifest::{Disposition, Item, Target};

/// Sorted by tier, then largest first.
pub(crate) fn counted_once(mut items: Vec<Item>, control: &TaskControl) -> Vec<Item> {
    let in_stores: Vec<Item> = items.extract_if(.., |item| !item.is_on_disk()).collect();
    drop_overlaps(&mut items);
    items.extend(in_stores);
    let movable = items
        .iter_mut()
        .filter(|item| item.disposition != Disposition::Keep);
    let linked: Vec<_> = movable
        .flat_map(|item| &mut item.targets)
        .filter(|it| it.is_linked_elsewhere)
        .collect();
    if linked.len() > 1 {
        credit_links(linked, control);
        items.iter_mut().for_each(Item::recount);
    }
    items.sort_by(|a, b| {
        (a.tier, b.reclaimable_bytes, &a.path).cmp(&(b.tier, a.reclaimable_bytes, &b.path))
    });
    items
}

/// Drops each target that another already covers.
fn drop_overlaps(items: &mut Vec<Item>) {
    let all: HashSet<PathBuf> = items
        .iter()
        .flat_map(|item| &item.targets)
        .map(|it| it.path.0.clone())
        .collect();
    // By folder and name, since a bind mount gives one entry two paths.
    let entry = |target: &Target| {
        let folder = target
            .path
            .parent()
            .and_then(|folder| cleanup_disk::stat(folder).ok());
        (
            folder.map(|it| it.identity),
            target.identity,
            target.path.file_name().map(ToOwned::to_owned),
        )
    };
    let mut seen = HashSet::new();
    for item in &mut *items {
        item.retain_targets(|target| {
            !target
                .path
                .ancestors()
                .skip(1)
                .any(|parent| all.contains(parent))
                && seen.insert(entry(target))
        });
    }
    items.retain(|item| !item.targets.is_empty());
}

/// A file whose names are spread over several targets is freed with the last of them.
fn credit_links(targets: Vec<&mut Target>, control: &TaskControl) {
    let mut names_seen: HashMap<Identity, u32> = HashMap::new();
    for target in targets {
        let Ok(walk) = measure(&target.path, control) else {
            continue;
        };
        for (identity, file) in walk.even_if_partial().linked_elsewhere {
            let seen = names_seen.entry(identity).or_default();
            *seen += file.names_seen;
            target.reclaimable_bytes += if *seen == file.names {
                file.disk_bytes
            } else {
                0
            };
        }
    }
}
