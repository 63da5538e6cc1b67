//! Which items a trash can still take, when its volume or its quota is nearly full.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cleanup_disk::{Room, Trash, mount_point};

use crate::Environment;
use crate::manifest::{Disposition, Item, Target};

/// A generous figure for one target's lines in the manifest, the journal and the rendered files.
const AUDIT_BYTES_PER_TARGET: u64 = 4096;
const AUDIT_FILES: Room = Room {
    bytes: 8 * 4096,
    names: 8,
};

/// A trash needs room for its records. What little there is goes to the person's own data first.
pub(crate) fn fit_into_trashes(environment: &Environment, items: &mut [Item]) {
    let (mut quotas, mut trashes) = (Quotas::default(), BTreeMap::new());
    keep_within_quotas(items, |item, bytes| {
        let folder = item
            .targets
            .first()
            .and_then(|first| first.path.parent())
            .unwrap_or(&item.path);
        let trash = trashes
            .entry(folder.to_owned())
            .or_insert_with(|| environment.trash_for(folder));
        trash.as_ref().is_none_or(|trash| quotas.take(trash, bytes))
    });

    let (own_volume, mut rooms) = (mount_point(&environment.state), BTreeMap::new());
    for item in items
        .iter_mut()
        .rev()
        .filter(|item| item.disposition == Disposition::Trash)
    {
        let (volume, targets) = (mount_point(&item.path), item.targets.len() as u64);
        let audit_bytes = if volume == own_volume {
            AUDIT_BYTES_PER_TARGET
        } else {
            0
        };
        let room = rooms.entry(volume).or_insert_with_key(|volume| {
            let free = cleanup_disk::space(volume).map_or(Room::UNLIMITED, |space| space.room);
            let room = if *volume == own_volume {
                free.plus(environment.reserved_room()).less(AUDIT_FILES)
            } else {
                Some(free)
            };
            room.and_then(|room| room.less(Trash::FOLDERS))
                .unwrap_or_default()
        });
        match room.less(Room {
            bytes: targets * (Trash::RECORD_BYTES + audit_bytes),
            names: targets,
        }) {
            Some(left) => *room = left,
            None => bypass_trash(item),
        }
    }
}

pub(crate) fn bypass_trash(item: &mut Item) {
    (item.disposition, item.disk_is_full) = (Disposition::Permanent, true);
}

/// Windows would take an item that does not fit, and silently drop older ones.
fn keep_within_quotas(items: &mut [Item], mut fits: impl FnMut(&Item, u64) -> bool) {
    for item in items
        .iter_mut()
        .rev()
        .filter(|item| item.disposition == Disposition::Trash)
    {
        if !fits(
            item,
            item.targets
                .iter()
                .map(Target::quota_bytes)
                .fold(0, u64::saturating_add),
        ) {
            (item.disposition, item.trash_is_full) = (Disposition::Permanent, true);
        }
    }
}

/// What is left of each trash's quota during one plan or run. `None` is no limit.
#[derive(Default)]
pub(crate) struct Quotas(BTreeMap<PathBuf, Option<u64>>);

impl Quotas {
    /// Sets `bytes` aside, if they fit.
    pub fn take(&mut self, trash: &Trash, bytes: u64) -> bool {
        take(
            self.0
                .entry(trash.folder().to_owned())
                .or_insert_with(|| trash.free_quota()),
            bytes,
        )
    }
}

fn take(quota: &mut Option<u64>, bytes: u64) -> bool {
    quota
        .as_mut()
        .is_none_or(|left| left.checked_sub(bytes).map(|rest| *left = rest).is_some())
}

#[test]
fn a_small_quota_goes_to_the_persons_own_data_and_then_to_what_still_fits() {
    let item = |(tier, bytes): (&str, u64)| -> Item {
        let identity = serde_json::json!({ "device": 1, "inode": 1 });
        let target = serde_json::json!({
            "path": "/a", "identity": identity, "bytes": bytes, "reclaimableBytes": 1, "files": 1, "fingerprint": 0, "lastModified": 0,
        });
        serde_json::from_value(
            serde_json::json!({ "tier": tier, "disposition": "trash", "targets": [target] }),
        )
        .unwrap()
    };
    for (mut quota, expected) in [
        (Some(100), [false, true, false]),
        (Some(59), [true, false, true]),
        (None, [false; 3]),
    ] {
        let mut items = [("L1", 40), ("L2", 50), ("L3", 60)].map(item);
        keep_within_quotas(&mut items, |_, bytes| take(&mut quota, bytes));
        assert_eq!(
            items.map(|it| it.trash_is_full && it.disposition == Disposition::Permanent),
            expected
        );
    }
}
