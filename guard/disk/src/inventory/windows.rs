//! Reads the registry's uninstall keys and Store packages.

use std::io::ErrorKind;

use super::{Inventory, InventoryRoots, Subkey};

/// Every Windows has this key, so it is a fault when it is missing.
const UNINSTALL: &str = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall";
const MORE_UNINSTALL: [&str; 2] = [
    r"HKLM\Software\WOW6432Node\Microsoft\Windows\CurrentVersion\Uninstall",
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall",
];
const PACKAGES: &str = concat!(
    r"HKCU\Software\Classes\Local Settings\Software\Microsoft\Windows",
    r"\CurrentVersion\AppModel\Repository\Packages",
);

pub fn read(inventory: &mut Inventory, roots: &InventoryRoots<'_>) {
    let Some(registry) = roots.registry else {
        inventory.unreadable.push(UNINSTALL.into());
        return;
    };
    for key in [UNINSTALL, PACKAGES].into_iter().chain(MORE_UNINSTALL) {
        match registry(key) {
            Ok(subkeys) if key == PACKAGES => {
                inventory.sources.insert("Store packages");
                inventory.add_all(subkeys.into_iter().flat_map(names_of_package));
            }
            Ok(subkeys) => {
                inventory.sources.insert("uninstall keys");
                inventory.add_all(subkeys.into_iter().flat_map(names_of_program));
            }
            Err(error) if error.kind() == ErrorKind::NotFound && key != UNINSTALL => {}
            Err(_) => inventory.unreadable.push(key.into()),
        }
    }
}

fn names_of_program(subkey: Subkey) -> Vec<String> {
    std::iter::once(subkey.name)
        .chain(subkey.display_name)
        .collect()
}

/// The package `Name_Version_Architecture_Resource_Publisher` is known as `Name`, and its folder as
/// `Name_Publisher`.
fn names_of_package(subkey: Subkey) -> Vec<String> {
    match subkey.name.split('_').collect::<Vec<_>>()[..] {
        [name, .., publisher] => vec![name.into(), format!("{name}_{publisher}")],
        _ => vec![subkey.name],
    }
}
