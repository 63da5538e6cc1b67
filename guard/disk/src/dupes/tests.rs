use sha2::{Digest, Sha256};

use super::compare::{ABREAST, CHUNK};
use super::*;

/// Writes the files, and returns each group as its files' numbers.
fn groups_of(contents: &[Vec<u8>], top: usize) -> (Duplicates, Vec<Vec<usize>>) {
    let scratch = tempfile::tempdir().unwrap();
    let write = |(number, bytes)| {
        let path = scratch.path().join(format!("{number:04}"));
        std::fs::write(&path, bytes).unwrap();
        (path.clone(), crate::stat(&path).unwrap())
    };
    let found = find(
        contents.iter().enumerate().map(write).collect(),
        None,
        top,
        Limits::default(),
        &TaskControl::default(),
    );
    let number = |(path, _): &Found| path.file_name().unwrap().to_str().unwrap().parse().unwrap();
    let groups: Vec<Vec<usize>> = found
        .groups
        .iter()
        .map(|group| group.copies.iter().map(number).collect())
        .collect();
    for (group, numbers) in found.groups.iter().zip(&groups) {
        assert_eq!(group.sha256[..], Sha256::digest(&contents[numbers[0]])[..]);
    }
    (found, groups)
}

#[test]
fn the_groups_are_those_of_equal_bytes_whatever_the_crowd_and_wherever_the_difference() {
    let mut random = fastrand::Rng::with_seed(7);
    for (length, count, variants) in [
        (0, 3, 1),
        (9, 3 * ABREAST, 2),
        (20_000, 4 * ABREAST, 3),
        (3 * CHUNK as usize, 12, 6),
        (30_000, 90, 70),
    ] {
        let places: Vec<usize> = (0..variants).map(|_| random.usize(..=length)).collect();
        let variant = |_| {
            let mut bytes = vec![0; length];
            bytes
                .get_mut(places[random.usize(..variants)])
                .into_iter()
                .for_each(|byte| *byte = 1);
            bytes
        };
        let contents: Vec<Vec<u8>> = (0..count).map(variant).collect();
        let mut expected: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
        contents
            .iter()
            .enumerate()
            .for_each(|(number, bytes)| expected.entry(bytes).or_default().push(number));
        let mut expected: Vec<_> = expected
            .into_values()
            .filter(|group| group.len() > 1)
            .collect();
        expected.sort_by_key(|group| (Reverse(length * group.len()), group[0]));
        assert_eq!(groups_of(&contents, usize::MAX).1, expected, "{length}");
    }
}

#[test]
fn the_totals_cover_the_groups_that_are_not_shown() {
    let contents: Vec<Vec<u8>> = (0..40).map(|number| vec![1; 100 + number / 2]).collect();
    let (found, groups) = groups_of(&contents, 2);
    assert_eq!(
        (groups, found.group_count, found.wasted_bytes),
        (vec![vec![38, 39], vec![36, 37]], 20, (100..120).sum())
    );
}
