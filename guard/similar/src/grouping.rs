//! Forms groups in time that grows with the number of files, not of pairs.
//!
//! Files are taken best first. Each joins an earlier file that it resembles, or becomes a keeper itself. So no chain
//! of small differences ties two unlike files together. It is only compared with files that share a key with it.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::keeper::{Reason, merit};
use crate::{File, Sketch};

/// Under one key. A thousand invoices from one template share most of theirs.
const MOST_COMPARED: usize = 32;

/// Closest first, so that a group's is the `max` of its members'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    /// One picture, resized or recompressed.
    Copies,
    /// One scene, shot again within seconds.
    Burst,
    Versions,
}

/// Files are given by their index.
pub struct Group {
    pub relation: Relation,
    pub keeper: usize,
    pub reason: Reason,
    /// Best first.
    pub others: Vec<usize>,
}

pub fn group(files: &[File]) -> Vec<Group> {
    let mut best_first: Vec<usize> = (0..files.len()).collect();
    best_first.sort_by_key(|&index| (Reverse(merit(&files[index])), &files[index].path));

    let mut by_key: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut keeper_of: Vec<usize> = (0..files.len()).collect();
    let mut groups: HashMap<usize, Group> = HashMap::new();
    for &index in &best_first {
        let (file, keys) = (&files[index], keys_of(&files[index].sketch));
        let buckets = keys.iter().filter_map(|key| by_key.get(key));
        let mut earlier: Vec<usize> = buckets
            .flat_map(|it| it.iter().rev().take(MOST_COMPARED))
            .copied()
            .collect();
        earlier.sort_unstable();
        earlier.dedup();
        let related = earlier
            .into_iter()
            .filter_map(|other| Some((relation(file, &files[other])?, other)));
        // A burst's lesser frames are indexed so that their own copies find them, and for nothing else.
        let closest = related
            .filter(|&(relation, other)| relation == Relation::Copies || keeper_of[other] == other)
            .min();

        if let Some((relation, other)) = closest {
            let keeper = keeper_of[other];
            keeper_of[index] = keeper;
            let begin = || Group {
                relation,
                keeper,
                reason: Reason::between(&files[keeper], file),
                others: Vec::new(),
            };
            let group = groups.entry(keeper).or_insert_with(begin);
            group.relation = group.relation.max(relation);
            group.others.push(index);
        }
        if closest.is_none_or(|(relation, _)| relation == Relation::Burst) {
            keys.into_iter()
                .for_each(|key| by_key.entry(key).or_default().push(index));
        }
    }
    best_first
        .iter()
        .filter_map(|index| groups.remove(index))
        .collect()
}

fn keys_of(sketch: &Sketch) -> Vec<u64> {
    match sketch {
        Sketch::Photo(photo) => photo.keys().collect(),
        Sketch::Document(document) => document.keys().collect(),
    }
}

fn relation(one: &File, other: &File) -> Option<Relation> {
    match (&one.sketch, &other.sketch) {
        (Sketch::Photo(one), Sketch::Photo(other)) => one.relation_to(other),
        (Sketch::Document(one), Sketch::Document(other)) => {
            one.is_version_of(other).then_some(Relation::Versions)
        }
        (Sketch::Photo(_), Sketch::Document(_)) | (Sketch::Document(_), Sketch::Photo(_)) => None,
    }
}
