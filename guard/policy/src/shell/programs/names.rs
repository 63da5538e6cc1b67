//! The program names that a row of a table is about.

/// The names of a row, separated by spaces.
///
/// Every call is compared with hundreds of rows. So each row has a small Bloom filter, made at
/// compile time, by which most are passed over without reading their names.
#[derive(Clone, Copy)]
pub struct ProgramNames {
    pub listed: &'static str,
    filter: u64,
}

/// A name to look up, with its bits in the filter.
#[derive(Clone, Copy)]
pub struct ProgramKey<'n> {
    name: &'n str,
    bits: u64,
}

const fn mix(hash: u32, byte: u8) -> u32 {
    (hash ^ byte as u32).wrapping_mul(0x9E37_79B1)
}

/// Returns the two bits of the filter that stand for a name with this hash.
const fn bits(hash: u32) -> u64 {
    1 << (hash >> 26) | 1 << (hash >> 20 & 63)
}

impl<'n> ProgramKey<'n> {
    pub fn of(name: &'n str) -> ProgramKey<'n> {
        ProgramKey {
            name,
            bits: bits(name.bytes().fold(0, mix)),
        }
    }
}

impl ProgramNames {
    pub const fn of(listed: &'static str) -> ProgramNames {
        let mut filter = 0;
        let mut hash = 0;
        let mut at = 0;
        while at < listed.len() {
            match listed.as_bytes()[at] {
                b' ' => {
                    filter |= bits(hash);
                    hash = 0;
                }
                byte => hash = mix(hash, byte),
            }
            at += 1;
        }
        ProgramNames {
            listed,
            filter: filter | bits(hash),
        }
    }

    pub fn has(&self, key: ProgramKey<'_>) -> bool {
        self.filter & key.bits == key.bits && self.listed.split(' ').any(|name| name == key.name)
    }
}
