//! The lines that name the files of a set, in a question, a manifest or a report.

use std::cmp::Reverse;

use cleanup_engine::manifest::{Item, Target};

use super::{Lang, named, say, size};

impl Lang {
    /// The `most` largest members of a set or of a trash, then a line for the rest. Any other item has none.
    pub fn largest_files(self, item: &Item, most: usize) -> Vec<String> {
        if !item.is_list() {
            return Vec::new();
        }
        let mut targets: Vec<&Target> = item.targets.iter().collect();
        targets.sort_by_key(|target| Reverse((target.reclaimable_bytes, target.bytes)));
        let (shown, rest) = targets.split_at(most.min(targets.len()));
        let mut lines: Vec<String> = shown.iter().map(|target| self.file_line(target)).collect();
        if !rest.is_empty() {
            let bytes = rest.iter().map(|target| target.reclaimable_bytes).sum();
            lines.push(say!(
                self,
                "and-more-of-size",
                count = rest.len(),
                size = size(bytes)
            ));
        }
        lines
    }

    pub fn file_line(self, target: &Target) -> String {
        let path = named(&target.path);
        let subject = match &target.keeper {
            Some(keeper) => say!(self, "copy-of", path = path, keeper = named(keeper)),
            None if target.files > 1 => {
                say!(self, "folder-of-files", path = path, count = target.files)
            }
            None => path,
        };
        format!("{subject}  {}", size(target.reclaimable_bytes))
    }
}
