use std::path::PathBuf;

use super::race::{Entrant, field, heading, memory_row, row};
use super::trees;

/// Each answers with its number of groups, among files of 1,024 bytes and up. A second name is no copy.
fn entrants() -> Vec<Entrant> {
    let fclones = "fclones --quiet group --min=1024 --hidden --no-ignore --format=json";
    let of_fclones = |output: &str| field(output, "/header/stats/group_count");
    let of_rmlint = |output: &str| {
        let rows: Vec<serde_json::Value> = serde_json::from_str(output).ok()?;
        rows.last()?["duplicate_sets"].as_u64()
    };
    vec![
        Entrant::ours("cleanup-mode", "dupes --json", |output| field(output, "/duplicateGroups")),
        Entrant { name: "fclones", words: fclones.into(), answer: of_fclones },
        Entrant { name: "fclones, SHA-256", words: format!("{fclones} --hash-fn=sha256"), answer: of_fclones },
        Entrant {
            name: "jdupes",
            words: "jdupes --recurse --quiet --ext-filter=size+=:1024".into(),
            answer: |output| Some(output.split("\n\n").filter(|group| !group.trim().is_empty()).count() as u64),
        },
        Entrant {
            name: "rmlint",
            words: "rmlint --types=duplicates --hidden --size=1024 --no-hardlinked --output=json:stdout".into(),
            answer: of_rmlint,
        },
    ]
}

pub fn speed() {
    let (entrants, made) = (entrants(), trees::duplicates());
    heading("`dupes`", &entrants);
    let trees = [
        ("Films, photos and notes", made),
        ("`/usr/lib`", PathBuf::from("/usr/lib")),
    ];
    trees
        .iter()
        .for_each(|(label, tree)| _ = row(label, &entrants, tree, false));
    trees
        .iter()
        .for_each(|(label, tree)| memory_row(&format!("{label}, peak memory"), &entrants, tree));
    row(
        &format!("{}, cold", trees[0].0),
        &entrants,
        &trees[0].1,
        true,
    );
}
