//! The program names that a row of a table is about.

/// Names separated by spaces, with a filter made at compile time so that most rows are passed over
/// unread.
#[derive(Clone, Copy)]
pub struct Names {
    pub listed: &'static str,
    filter: u64,
}

/// A name to look up.
#[derive(Clone, Copy)]
pub struct Key<'n> {
    name: &'n str,
    bits: u64,
}

const fn mix(hash: u32, byte: u8) -> u32 {
    (hash ^ byte as u32).wrapping_mul(0x9E37_79B1)
}

const fn bits(hash: u32) -> u64 {
    1 << (hash >> 26) | 1 << (hash >> 20 & 63)
}

impl<'n> Key<'n> {
    pub fn of(name: &'n str) -> Key<'n> {
        Key {
            name,
            bits: bits(name.bytes().fold(0, mix)),
        }
    }
}

impl Names {
    pub const fn of(listed: &'static str) -> Names {
        let (mut filter, mut hash, mut at) = (0, 0, 0);
        while at < listed.len() {
            match listed.as_bytes()[at] {
                b' ' => (filter, hash) = (filter | bits(hash), 0),
                byte => hash = mix(hash, byte),
            }
            at += 1;
        }
        Names {
            listed,
            filter: filter | bits(hash),
        }
    }

    pub fn has(&self, key: Key<'_>) -> bool {
        self.filter & key.bits == key.bits && self.listed.split(' ').any(|name| name == key.name)
    }
}
