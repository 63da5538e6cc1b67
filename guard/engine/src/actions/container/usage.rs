//! Turns what an engine says of its disk usage into items.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::answers::{
    CacheRecord, Container, DiskUsage, Image, is_whole_id, known_size, known_time,
};
use super::api::Api;
use crate::actions::Inspection;
use crate::actions::common::chore;
use crate::model::{Action, ContainerObject, EngineObject, Item, Reason, Refusal, Target, Tier};
use crate::sandbox::days_ago;

const NANOSECONDS_PER_SECOND: i64 = 1_000_000_000;

/// One engine's answer about its disk usage.
pub struct EngineUsage<'a> {
    pub api: Api<'a>,
    /// Where the engine keeps its data, or its socket if that place is inside a virtual machine.
    pub store: PathBuf,
    pub usage: DiskUsage,
}

impl EngineUsage<'_> {
    /// Returns the stopped containers, the unused images and the idle build cache.
    pub fn items(&self, asked: &Inspection<'_>) -> Vec<Item> {
        let containers = self.usage.containers().iter();
        let stopped =
            containers.filter(|container| container.is_stopped() && is_whole_id(&container.id));
        let mut items: Vec<Item> = stopped.map(|container| self.container(container)).collect();
        items.extend(self.images(asked));
        items.extend(self.build_cache(asked));
        items
    }

    /// Returns what takes space and is never removed: volumes, and images with several tags.
    pub fn held_back(&self) -> Vec<Refusal> {
        let mut reasons = Vec::new();
        for volume in self.usage.volumes() {
            let names = vec![volume.name.clone()];
            let bytes = known_size(volume.size());
            reasons.push(Reason::EngineVolume(EngineObject { names, bytes }));
        }
        for image in self.unused_images().filter(|image| image.tags().len() > 1) {
            let names = image.tags();
            let bytes = known_size(image.size);
            reasons.push(Reason::ImageTags(EngineObject { names, bytes }));
        }
        let refusal = |reason| Refusal::new(&self.store, Tier::L3, reason);
        reasons.into_iter().map(refusal).collect()
    }

    /// Where the engine does not say when it was `last_used`, that counts as now.
    fn item(
        &self,
        object: ContainerObject,
        ids: Vec<String>,
        bytes: Option<u64>,
        last_used: Option<i64>,
    ) -> Item {
        let rule = match object {
            ContainerObject::Container => "containers.stopped",
            ContainerObject::Image => "containers.image",
            ContainerObject::BuildCache => "containers.build-cache",
        };
        let socket = self.api.socket.to_owned().into();
        let last_used = last_used.unwrap_or_else(|| days_ago(0));
        let target = Target::in_store(&self.store, bytes.unwrap_or(0), last_used);
        let mut item = chore::item(
            rule,
            &self.store,
            Action::Container {
                socket,
                object,
                ids,
            },
            vec![target],
        );
        item.size_is_unknown = bytes.is_none();
        item
    }

    fn container(&self, container: &Container) -> Item {
        let ids = vec![container.id.clone()];
        let bytes = known_size(Some(container.size_rw));
        let mut item = self.item(
            ContainerObject::Container,
            ids,
            bytes,
            self.stopped_at(container),
        );
        item.details.names = container.names();
        item
    }

    /// A container is made long before it stops, so its age counts from the stop.
    fn stopped_at(&self, container: &Container) -> Option<i64> {
        let state = self.api.container(&container.id).ok()?.state;
        let finished = known_time(state.finished_at.as_deref())?.as_second();
        // Go writes a time that was never set as the year 1.
        if finished <= 0 && !state.was_never_started() {
            return None;
        }
        Some(
            finished
                .max(container.created?)
                .saturating_mul(NANOSECONDS_PER_SECOND),
        )
    }

    /// An image is made long before it is pulled, so its age counts from when it got its tag.
    fn tagged_at(&self, image: &Image) -> Option<i64> {
        let metadata = self.api.image(&image.id).ok()?.metadata?;
        let tagged = known_time(metadata.last_tag_time.as_deref())?.as_second();
        if tagged <= 0 {
            return None;
        }
        Some(
            tagged
                .max(image.created?)
                .saturating_mul(NANOSECONDS_PER_SECOND),
        )
    }

    fn unused_images(&self) -> impl Iterator<Item = &Image> {
        let containers = self.usage.containers();
        self.usage.images().iter().filter(|image| {
            let is_named = containers
                .iter()
                .any(|container| container.image_id.as_ref() == Some(&image.id));
            image.containers == Some(0) && !is_named
        })
    }

    /// Each image counts its own layers. Those that several of them share, and that no image which
    /// stays needs, count with the last.
    fn images(&self, asked: &Inspection<'_>) -> Vec<Item> {
        let mut going = Vec::new();
        let mut items = Vec::new();
        for image in self
            .unused_images()
            .filter(|image| is_whole_id(&image.id) && image.tags().len() <= 1)
        {
            let ids = vec![image.id.clone()];
            let mut item = self.item(
                ContainerObject::Image,
                ids,
                image.own_bytes(),
                self.tagged_at(image),
            );
            item.details.names = image.tags();
            if asked.wants_id(&item.id) {
                going.push(image);
                items.push(item);
            }
        }

        let sharing: Vec<usize> = (0..going.len())
            .filter(|&index| going[index].shared_bytes() > 0)
            .collect();
        if let [_, .., last] = sharing[..] {
            items[last].targets[0].reclaimable_bytes += self.shared_only_by(&going);
            items[last].recount();
        }
        items
    }

    /// The engine does not say which layers are shared. Images that share as many bytes are taken
    /// to share the same ones.
    fn shared_only_by(&self, going: &[&Image]) -> u64 {
        let all = self.usage.images();
        let unshared: u64 = all.iter().filter_map(Image::own_bytes).sum();
        let shared = known_size(self.usage.layers_size)
            .unwrap_or(0)
            .saturating_sub(unshared);
        let staying = all
            .iter()
            .filter(|image| going.iter().all(|other| other.id != image.id));
        let still_needed: BTreeSet<u64> = staying.map(Image::shared_bytes).collect();
        shared.saturating_sub(still_needed.iter().sum())
    }

    /// Records that have become idle since the cache was shown are not meant.
    fn build_cache(&self, asked: &Inspection<'_>) -> Option<Item> {
        let records = self.usage.build_cache().iter();
        let idle: Vec<&CacheRecord> = records
            .filter(|record| record.is_idle() && is_whole_id(&record.id))
            .filter(|record| asked.ids.is_none() || was_shown(record, asked))
            .collect();
        if idle.is_empty() {
            return None;
        }
        let ids = idle.iter().map(|record| record.id.clone()).collect();
        let bytes = idle.iter().map(|record| known_size(record.size)).sum();
        let times = idle
            .iter()
            .filter_map(|record| known_time(record.last_used_at.as_deref()));
        let last_used = times.max().map(|time| time.as_nanosecond() as i64);
        Some(self.item(ContainerObject::BuildCache, ids, bytes, last_used))
    }
}

fn was_shown(record: &CacheRecord, asked: &Inspection<'_>) -> bool {
    asked.shown.iter().any(|action| match action {
        Action::Container { ids, .. } => ids.contains(&record.id),
        _ => false,
    })
}
