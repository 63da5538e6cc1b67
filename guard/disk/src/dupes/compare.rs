//! Finds the equal files among those of one length.
//!
//! The files are read side by side, one piece at a time. A file is dropped as soon as it differs
//! from all the others, so most are never read to their end.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, Hasher};
use std::io;
use std::ops::Range;

use foldhash::fast::RandomState;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::{FoundFile, bytes_in, length_of};
use crate::survey::{Failure, Gaps, Limits, TaskControl};
use crate::system;

/// The length of a first look at a file's start, end or middle.
const SAMPLE: u64 = 4096;
/// The length of the other reads. Two such chunks stay in a core's cache.
pub const CHUNK: u64 = 128 * 1024;
/// Up to this length, one read of all of a file costs little more than a sample.
const SHORT: u64 = 4 * SAMPLE;
/// How many files are open side by side. A larger set is first split by a quick hash.
pub(super) const MOST_OPEN: usize = 64;

/// Files of one length that have not been told apart.
type Alike<'f> = Vec<&'f FoundFile>;

/// One thread's buffers, and its record of what it could not compare.
pub struct Comparer<'a> {
    limits: Limits,
    control: &'a TaskControl,
    /// There is one buffer for each different content of the piece at hand.
    buffers: Vec<Vec<u8>>,
    /// How many bytes of the run at hand have been reported as progress.
    reported_bytes: u64,
    gaps: Gaps,
}

struct OpenFile<'f> {
    found: &'f FoundFile,
    file: File,
}

/// How much of each file a quick hash covers.
#[derive(Clone, Copy)]
enum Coverage {
    StartAndEnd,
    Everything,
}

impl<'a> Comparer<'a> {
    pub fn new(limits: Limits, control: &'a TaskControl) -> Comparer<'a> {
        Comparer {
            limits,
            control,
            buffers: Vec::new(),
            reported_bytes: 0,
            gaps: Gaps::default(),
        }
    }

    /// Returns what was missed since the last call.
    pub fn take_gaps(&mut self) -> Gaps {
        std::mem::take(&mut self.gaps)
    }

    /// Returns each set of two or more equal files in `run`, whose files have one length.
    pub fn equal_among<'f>(&mut self, run: &'f [FoundFile]) -> Vec<Alike<'f>> {
        self.reported_bytes = 0;

        let mut sets = vec![run.iter().collect()];
        sets = self.split_large_sets(sets, Coverage::StartAndEnd);
        // The first hash has covered all of a short file.
        if length_of(run) > SHORT {
            sets = self.split_large_sets(sets, Coverage::Everything);
        }

        let mut groups = Vec::new();
        while let Some(set) = sets.pop() {
            match set.len() {
                0 | 1 => {}
                2..=MOST_OPEN => groups.extend(self.compare_side_by_side(&set)),
                _ => {
                    let (equal, others) = self.compare_with_first(&set);
                    if equal.len() > 1 {
                        groups.push(equal);
                    }
                    sets.push(others);
                }
            }
        }

        // What was ruled out unread is done too.
        self.control
            .advance(bytes_in(run).saturating_sub(self.reported_bytes));
        groups
    }

    /// Hashes a whole file. It returns `None` if the file could not be read to its end.
    pub fn sha256(&mut self, found: &FoundFile) -> Option<[u8; 32]> {
        let length = found.1.length;
        let in_order = (0..length)
            .step_by(CHUNK as usize)
            .map(|start| start..length.min(start + CHUNK));

        let mut hasher = Sha256::new();
        self.read_pieces(found, in_order, |bytes| hasher.update(bytes))?;
        Some(hasher.finalize().into())
    }

    /// Splits each set that has too many files to open side by side.
    fn split_large_sets<'f>(&mut self, sets: Vec<Alike<'f>>, coverage: Coverage) -> Vec<Alike<'f>> {
        let mut split = Vec::new();
        for set in sets {
            if set.len() <= MOST_OPEN {
                split.push(set);
            } else {
                split.extend(self.split_by_hash(set, coverage));
            }
        }
        split
    }

    /// Splits a set by a quick hash, on all threads. The hash can only tell files apart, so those
    /// that stay together still have to be compared.
    fn split_by_hash<'f>(&mut self, set: Alike<'f>, coverage: Coverage) -> Vec<Alike<'f>> {
        let seed = RandomState::default();
        let hashed: Vec<_> = set
            .into_par_iter()
            .map_init(
                || Comparer::new(self.limits, self.control),
                |helper, found| {
                    let hash = helper.quick_hash(found, coverage, &seed);
                    (found, hash.ok_or_else(|| Box::new(helper.take_gaps())))
                },
            )
            .collect();

        let mut by_hash: BTreeMap<u64, Alike<'f>> = BTreeMap::new();
        for (found, hash) in hashed {
            match hash {
                Ok(hash) => by_hash.entry(hash).or_default().push(found),
                Err(gaps) => self.gaps.absorb(*gaps),
            }
        }
        by_hash.into_values().collect()
    }

    fn quick_hash(
        &mut self,
        found: &FoundFile,
        coverage: Coverage,
        seed: &RandomState,
    ) -> Option<u64> {
        let piece_count = match coverage {
            Coverage::StartAndEnd => 2,
            Coverage::Everything => usize::MAX,
        };
        let covered = pieces(found.1.length).take(piece_count);

        let mut hasher = seed.build_hasher();
        self.read_pieces(found, covered, |bytes| hasher.write(bytes))?;
        Some(hasher.finish())
    }

    /// Compares a large set with its first file, in batches. It returns that file with its equals,
    /// and the files that are left to compare.
    fn compare_with_first<'f>(&mut self, set: &[&'f FoundFile]) -> (Alike<'f>, Alike<'f>) {
        let first = set[0];
        let mut equal = vec![first];
        let mut others = Vec::new();

        for batch in set[1..].chunks(MOST_OPEN - 1) {
            let equal_to_first = self
                .compare_side_by_side(&[&[first], batch].concat())
                .into_iter()
                .find(|group| std::ptr::eq(group[0], first))
                .unwrap_or_default();
            for &found in batch {
                if equal_to_first.iter().any(|&copy| std::ptr::eq(copy, found)) {
                    equal.push(found);
                } else {
                    others.push(found);
                }
            }
        }

        if self.gaps.cut.is_some() {
            others.clear();
        }
        (equal, others)
    }

    /// Compares every byte of the files in `set`. Each group keeps the order of `set`.
    fn compare_side_by_side<'f>(&mut self, set: &[&'f FoundFile]) -> Vec<Alike<'f>> {
        let opened: Vec<_> = set.iter().filter_map(|found| self.open(found)).collect();

        let mut classes = vec![opened];
        for piece in pieces(set[0].1.length) {
            classes = classes
                .into_iter()
                .flat_map(|class| self.split_by_piece(class, &piece))
                .collect();
            if classes.is_empty() {
                break;
            }
        }

        classes
            .into_iter()
            .filter(|class| class.len() > 1)
            .map(|class| class.iter().map(|open| open.found).collect())
            .collect()
    }

    /// Splits files by the bytes of one piece. A file that is left on its own is dropped.
    fn split_by_piece<'f>(
        &mut self,
        class: Vec<OpenFile<'f>>,
        piece: &Range<u64>,
    ) -> Vec<Vec<OpenFile<'f>>> {
        let length = (piece.end - piece.start) as usize;
        let bytes = (length * class.len()) as u64;
        self.reported_bytes += bytes;
        self.control.advance(bytes);

        // The buffer with a part's index holds that part's bytes. The next one is free.
        let mut parts: Vec<Vec<OpenFile<'f>>> = Vec::new();
        for open in class {
            let free = parts.len();
            if self.read(&open, piece, free).is_none() {
                continue;
            }
            let contents = &self.buffers[free][..length];
            let same_part = self.buffers[..free]
                .iter()
                .position(|earlier| earlier[..length] == *contents);
            match same_part {
                Some(part) => parts[part].push(open),
                None => parts.push(vec![open]),
            }
        }

        parts.retain(|part| part.len() > 1);
        parts
    }

    /// Hands each piece of a file to `consume`. It returns `None` unless all were read.
    fn read_pieces(
        &mut self,
        found: &FoundFile,
        pieces: impl Iterator<Item = Range<u64>>,
        mut consume: impl FnMut(&[u8]),
    ) -> Option<()> {
        let open = self.open(found)?;
        for piece in pieces {
            consume(self.read(&open, &piece, 0)?);
        }
        Some(())
    }

    fn open<'f>(&mut self, found: &'f FoundFile) -> Option<OpenFile<'f>> {
        if self.must_stop() {
            return None;
        }
        let (path, stat) = found;
        let file = or_note(system::open_to_read(path, stat), found, &mut self.gaps)?;
        Some(OpenFile { found, file })
    }

    /// Reads one piece into the buffer at `index`, and returns its bytes.
    fn read(&mut self, open: &OpenFile<'_>, piece: &Range<u64>, index: usize) -> Option<&[u8]> {
        if self.must_stop() {
            return None;
        }
        let length = (piece.end - piece.start) as usize;
        if self.buffers.len() <= index {
            self.buffers.resize(index + 1, Vec::new());
        }
        let buffer = &mut self.buffers[index];
        if buffer.len() < length {
            buffer.resize(length, 0);
        }

        let outcome = system::read_exact_at(&open.file, &mut buffer[..length], piece.start);
        or_note(outcome, open.found, &mut self.gaps)?;
        Some(&buffer[..length])
    }

    /// Says whether the search was cancelled or has run out of time, and notes which.
    fn must_stop(&mut self) -> bool {
        if self.gaps.cut.is_none() {
            self.gaps.cut = self.limits.interruption(self.control);
        }
        self.gaps.cut.is_some()
    }
}

/// Returns the value of `outcome`, or notes its error in `gaps`.
fn or_note<T>(outcome: io::Result<T>, (path, _): &FoundFile, gaps: &mut Gaps) -> Option<T> {
    match outcome {
        Ok(value) => Some(value),
        Err(error) => {
            gaps.error_count += 1;
            gaps.errors.push(Failure {
                path: path.clone(),
                error,
            });
            None
        }
    }
}

/// Lists the pieces in which a file is compared. The start, the end and the middle come first,
/// because files that differ usually differ there. All that lies between follows.
fn pieces(length: u64) -> impl Iterator<Item = Range<u64>> {
    let head = if length <= SHORT {
        0..length
    } else {
        0..SAMPLE
    };
    let tail = head.end.max(length.saturating_sub(SAMPLE))..length;
    let middle = (length > 2 * CHUNK).then(|| length / 2..length / 2 + SAMPLE);

    // Whole chunks start at a page, as the system's cache does.
    let body = head.end..tail.start;
    let chunks = (0..body.end.div_ceil(CHUNK))
        .map(move |index| body.start.max(index * CHUNK)..body.end.min((index + 1) * CHUNK));

    [head, tail]
        .into_iter()
        .chain(middle)
        .chain(chunks)
        .filter(|piece| !piece.is_empty())
}

#[test]
fn the_pieces_leave_out_no_byte() {
    for length in [
        0,
        1,
        SHORT,
        SHORT + 1,
        CHUNK,
        CHUNK + SAMPLE + 1,
        2 * CHUNK + 1,
        5 * CHUNK,
    ] {
        let mut all: Vec<_> = pieces(length).collect();
        all.sort_by_key(|piece| piece.start);

        let mut covered = 0;
        for piece in all {
            assert!(piece.start <= covered, "{length}: a gap before {piece:?}");
            covered = covered.max(piece.end);
        }
        assert_eq!(covered, length);
    }
}
