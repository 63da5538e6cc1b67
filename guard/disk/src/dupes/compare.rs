//! Files of one length are read side by side, and each is dropped as soon as it differs from all the others.

use std::collections::BTreeMap;
use std::fs::File;
use std::hash::{BuildHasher, Hasher};
use std::io;
use std::ops::Range;

use foldhash::fast::RandomState;
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::{Duplicates, Found};
use crate::survey::{Cut, Failure, Limits, TaskControl};
use crate::system;

const SAMPLE: u64 = 4096;
/// Two of these stay in a core's cache.
pub const CHUNK: u64 = 128 * 1024;
/// Up to this length, one read of all of a file costs little more than a sample.
const SHORT: u64 = 4 * SAMPLE;
/// How many files are open side by side. A larger crowd is first thinned out by a quick hash.
pub(super) const ABREAST: usize = 64;

pub struct Comparer<'a> {
    limits: Limits,
    control: &'a TaskControl,
    /// One for each different content of the piece at hand.
    buffers: Vec<Vec<u8>>,
    /// The bytes of the files at hand that progress has been told of.
    compared: u64,
    errors: Vec<Failure>,
    cut: Option<Cut>,
}

struct Open<'f> {
    found: &'f Found,
    file: File,
}

/// The start, the end and the middle, where files that differ usually do, and then all that lies between.
fn pieces(length: u64) -> impl Iterator<Item = Range<u64>> {
    let (start, end) = if length <= SHORT {
        (length, length)
    } else {
        (SAMPLE, length - SAMPLE)
    };
    let middle = (length > 2 * CHUNK).then(|| length / 2..length / 2 + SAMPLE);
    // Whole chunks start at a page, as the cache does.
    let between =
        (0..end.div_ceil(CHUNK)).map(move |at| start.max(at * CHUNK)..end.min((at + 1) * CHUNK));
    [0..start, end..length]
        .into_iter()
        .chain(middle)
        .chain(between)
        .filter(|piece| !piece.is_empty())
}

impl<'a> Comparer<'a> {
    pub fn new(limits: Limits, control: &'a TaskControl) -> Comparer<'a> {
        Comparer {
            limits,
            control,
            buffers: Vec::new(),
            compared: 0,
            errors: Vec::new(),
            cut: None,
        }
    }

    pub fn report_to(&mut self, totals: &mut Duplicates) {
        totals.errors.append(&mut self.errors);
        totals.cut = totals.cut.max(self.cut);
    }

    /// Each set of two or more equal files.
    pub fn equal_among<'f>(&mut self, run: &'f [Found]) -> Vec<Vec<&'f Found>> {
        self.compared = 0;
        let mut crowds = vec![run.iter().collect::<Vec<_>>()];
        for piece_count in [2, usize::MAX] {
            crowds = crowds
                .into_iter()
                .flat_map(|crowd| self.thinned(crowd, piece_count))
                .collect();
        }
        let mut groups = Vec::new();
        while let Some(crowd) = crowds.pop() {
            match crowd.len() {
                0 | 1 => {}
                2..=ABREAST => groups.extend(self.side_by_side(&crowd)),
                _ => {
                    let (equal, others) = self.against_first(&crowd);
                    groups.extend(Some(equal).filter(|equal| equal.len() > 1));
                    crowds.push(others);
                }
            }
        }
        // What was ruled out unread is done too.
        self.control.advance(
            run[0]
                .1
                .length
                .saturating_mul(run.len() as u64)
                .saturating_sub(self.compared),
        );
        groups
    }

    /// Splits a crowd that is too large by a hash of its first pieces. That can only tell files apart.
    fn thinned<'f>(&mut self, crowd: Vec<&'f Found>, piece_count: usize) -> Vec<Vec<&'f Found>> {
        let is_seen_whole = piece_count > 2 && crowd[0].1.length <= SHORT;
        if crowd.len() <= ABREAST || is_seen_whole {
            return vec![crowd];
        }
        let (seed, limits, control) = (RandomState::default(), self.limits, self.control);
        let hash = |helper: &mut Comparer<'_>, found: &'f Found| {
            let mut hasher = seed.build_hasher();
            let is_read = helper.feed(found, pieces(found.1.length).take(piece_count), |bytes| {
                hasher.write(bytes)
            });
            (
                is_read.then(|| hasher.finish()),
                found,
                helper.errors.pop(),
                helper.cut,
            )
        };
        let mut by_hash: BTreeMap<u64, Vec<&Found>> = BTreeMap::new();
        for (hash, found, error, cut) in crowd
            .into_par_iter()
            .map_init(|| Comparer::new(limits, control), hash)
            .collect::<Vec<_>>()
        {
            hash.into_iter()
                .for_each(|hash| by_hash.entry(hash).or_default().push(found));
            self.errors.extend(error);
            self.cut = self.cut.max(cut);
        }
        by_hash.into_values().collect()
    }

    /// The first file with its equals, and the others.
    fn against_first<'f>(&mut self, crowd: &[&'f Found]) -> (Vec<&'f Found>, Vec<&'f Found>) {
        let (first, mut equal, mut others) = (crowd[0], vec![crowd[0]], Vec::new());
        for batch in crowd[1..].chunks(ABREAST - 1) {
            let groups = self.side_by_side(&[&[first], batch].concat());
            let with_first = groups
                .iter()
                .find(|group| std::ptr::eq(group[0], first))
                .map_or(&[][..], |it| &it[1..]);
            for &found in batch {
                let side = if with_first.iter().any(|it| std::ptr::eq(*it, found)) {
                    &mut equal
                } else {
                    &mut others
                };
                side.push(found);
            }
        }
        (
            equal,
            if self.cut.is_some() {
                Vec::new()
            } else {
                others
            },
        )
    }

    /// Each group keeps the order of `crowd`.
    fn side_by_side<'f>(&mut self, crowd: &[&'f Found]) -> Vec<Vec<&'f Found>> {
        let mut classes = vec![
            crowd
                .iter()
                .filter_map(|found| self.open(found))
                .collect::<Vec<_>>(),
        ];
        for piece in pieces(crowd[0].1.length) {
            classes = classes
                .into_iter()
                .flat_map(|class| self.split(class, &piece))
                .collect();
            if classes.is_empty() {
                break;
            }
        }
        let groups = classes.into_iter().filter(|class| class.len() > 1);
        groups
            .map(|class| class.iter().map(|open| open.found).collect())
            .collect()
    }

    /// By the bytes of one piece. A file that is left alone is dropped.
    fn split<'f>(&mut self, class: Vec<Open<'f>>, piece: &Range<u64>) -> Vec<Vec<Open<'f>>> {
        let (mut parts, length): (Vec<Vec<Open<'f>>>, _) =
            (Vec::new(), (piece.end - piece.start) as usize);
        self.compared += (length * class.len()) as u64;
        self.control.advance((length * class.len()) as u64);
        for open in class {
            if self.read(&open, piece, parts.len()) {
                let own = &self.buffers[parts.len()][..length];
                match self.buffers[..parts.len()]
                    .iter()
                    .position(|earlier| earlier[..length] == *own)
                {
                    Some(part) => parts[part].push(open),
                    None => parts.push(vec![open]),
                }
            }
        }
        parts.retain(|part| part.len() > 1);
        parts
    }

    pub fn sha256(&mut self, found: &Found) -> Option<[u8; 32]> {
        let (mut hasher, length) = (Sha256::new(), found.1.length);
        let in_order = (0..length)
            .step_by(CHUNK as usize)
            .map(|start| start..length.min(start + CHUNK));
        self.feed(found, in_order, |bytes| hasher.update(bytes))
            .then(|| hasher.finalize().into())
    }

    /// Whether all of it was read.
    fn feed(
        &mut self,
        found: &Found,
        mut pieces: impl Iterator<Item = Range<u64>>,
        mut take: impl FnMut(&[u8]),
    ) -> bool {
        let Some(open) = self.open(found) else {
            return false;
        };
        pieces.all(|piece| {
            self.read(&open, &piece, 0)
                .then(|| take(&self.buffers[0][..(piece.end - piece.start) as usize]))
                .is_some()
        })
    }

    fn open<'f>(&mut self, found: &'f Found) -> Option<Open<'f>> {
        self.attempt(found, |_| system::open_to_read(&found.0, &found.1))
            .map(|file| Open { found, file })
    }

    fn read(&mut self, open: &Open<'_>, piece: &Range<u64>, buffer: usize) -> bool {
        let length = (piece.end - piece.start) as usize;
        self.buffers
            .resize(self.buffers.len().max(buffer + 1), Vec::new());
        let read = |comparer: &mut Self| {
            let buffer = &mut comparer.buffers[buffer];
            buffer.resize(buffer.len().max(length), 0);
            system::read_exact_at(&open.file, &mut buffer[..length], piece.start)
        };
        self.attempt(open.found, read).is_some()
    }

    /// `None`, with the reason noted, if it fails or the search is over.
    fn attempt<T>(
        &mut self,
        (path, _): &Found,
        call: impl FnOnce(&mut Self) -> io::Result<T>,
    ) -> Option<T> {
        self.cut = self.cut.or_else(|| self.limits.interruption(self.control));
        let outcome = self.cut.is_none().then(|| call(self))?;
        outcome
            .map_err(|error| {
                self.errors.push(Failure {
                    path: path.clone(),
                    error,
                })
            })
            .ok()
    }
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
        let end = all.iter().try_fold(0, |end, piece| {
            (piece.start <= end).then_some(piece.end.max(end))
        });
        assert_eq!(end, Some(length));
    }
}
