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

/// Reads a string value of `key`.
pub fn text(key: &str, name: &str) -> Option<String> {
    open(key).ok()?.get_string(name).ok()
}

/// Reads a 32-bit value of `key`.
pub fn number(key: &str, name: &str) -> Option<u32> {
    open(key).ok()?.get_u32(name).ok()
}

pub fn subkeys(key: &str) -> io::Result<Vec<Subkey>> {
    let mut subkeys = Vec::new();
    for name in open(key)?.keys()? {
        let subkey = open(&format!(r"{key}\{name}"))?;
        let display_name = subkey.get_string("DisplayName").ok();
        subkeys.push(Subkey { name, display_name });
    }
    Ok(subkeys)
}
