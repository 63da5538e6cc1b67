//! Compares `dupes` with other finders of duplicates.

use std::path::Path;

use super::compare::{
    Contender, PageCache, json_number, print_heading, print_memory_row, print_time_row,
};
use super::trees;

const FCLONES: &str = "fclones --quiet group --min=1024 --hidden --no-ignore --format=json";
const JDUPES: &str = "jdupes --recurse --quiet --ext-filter=size+=:1024";
const RMLINT: &str =
    "rmlint --types=duplicates --hidden --size=1024 --no-hardlinked --output=json:stdout";

pub fn speed() {
    let contenders = contenders();
    let generated = trees::duplicates();
    let generated_label = "Films, photos and notes";
    let trees = [
        (generated_label, generated.as_path()),
        ("`/usr/lib`", Path::new("/usr/lib")),
    ];

    print_heading("`dupes`", &contenders);
    for (label, tree) in trees {
        print_time_row(label, &contenders, tree, PageCache::Warm);
    }
    for (label, tree) in trees {
        print_memory_row(&format!("{label}, peak memory"), &contenders, tree);
    }
    let label = format!("{generated_label}, cold");
    print_time_row(&label, &contenders, &generated, PageCache::Cold);
}

/// Each program answers with its number of groups, among files of 1,024 bytes and up. A hard link
/// does not count as a copy.
fn contenders() -> Vec<Contender> {
    let fclones_sha256 = format!("{FCLONES} --hash-fn=sha256");
    vec![
        Contender::ours("dupes --json", |output| {
            json_number(output, "/duplicateGroups")
        }),
        Contender::new("fclones", FCLONES, groups_of_fclones),
        Contender::new("fclones, SHA-256", &fclones_sha256, groups_of_fclones),
        Contender::new("jdupes", JDUPES, groups_of_jdupes),
        Contender::new("rmlint", RMLINT, groups_of_rmlint),
    ]
}

fn groups_of_fclones(output: &str) -> Option<u64> {
    json_number(output, "/header/stats/group_count")
}

fn groups_of_jdupes(output: &str) -> Option<u64> {
    let groups = output
        .split("\n\n")
        .filter(|group| !group.trim().is_empty());
    Some(groups.count() as u64)
}

fn groups_of_rmlint(output: &str) -> Option<u64> {
    let rows: Vec<serde_json::Value> = serde_json::from_str(output).ok()?;
    rows.last()?["duplicate_sets"].as_u64()
}
