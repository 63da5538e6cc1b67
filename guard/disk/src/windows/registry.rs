//! The registry, which is only ever opened to be read.

use std::io;

use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE};

use super::error;
use crate::inventory::Subkey;

fn open(key: &str) -> io::Result<Key> {
    let (hive, path) = key.split_once('\\').ok_or(io::ErrorKind::InvalidInput)?;
    let hive = if hive == "HKLM" {
        LOCAL_MACHINE
    } else {
        CURRENT_USER
    };
    // The low half of such an HRESULT is the usual error number.
    hive.options()
        .read()
        .wow64_64()
        .open(path)
        .map_err(|cause| error(cause.code().0 as u32 & 0xffff))
}

pub fn text(key: &str, name: &str) -> Option<String> {
    open(key).ok()?.get_string(name).ok()
}

pub fn number(key: &str, name: &str) -> Option<u32> {
    open(key).ok()?.get_u32(name).ok()
}

pub fn subkeys(key: &str) -> io::Result<Vec<Subkey>> {
    let subkey = |name: String| {
        Ok(Subkey {
            display_name: open(&format!(r"{key}\{name}"))?
                .get_string("DisplayName")
                .ok(),
            name,
        })
    };
    open(key)?.keys()?.map(subkey).collect()
}
