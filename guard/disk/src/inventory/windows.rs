//! Uninstall keys and Store packages.

use std::io::ErrorKind;

use super::{Inventory, InventoryRoots, Subkey};

/// Every Windows has it.
const UNINSTALL: &str = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall";
const MORE_UNINSTALL: [&str; 2] = [
    r"HKLM\Software\WOW6432Node\Microsoft\Windows\CurrentVersion\Uninstall",
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall",
];
const PACKAGES: &str = r"HKCU\Software\Classes\Local Settings\Software\Microsoft\Windows\CurrentVersion\AppModel\Repository\Packages";

pub fn read(inventory: &mut Inventory, grounds: &InventoryRoots<'_>) {
    let Some(registry) = grounds.registry else {
        return inventory.unreadable.push(UNINSTALL.into());
    };
    for key in [UNINSTALL, PACKAGES].into_iter().chain(MORE_UNINSTALL) {
        match registry(key) {
            Ok(subkeys) => {
                inventory.sources.insert(if key == PACKAGES {
                    "Store packages"
                } else {
                    "uninstall keys"
                });
                let names = if key == PACKAGES {
                    names_of_package
                } else {
                    names_of_program
                };
                subkeys
                    .into_iter()
                    .flat_map(names)
                    .for_each(|name| inventory.add(&name));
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

/// `Name_Version_Architecture_Resource_Publisher` is known as `Name`, and its folder as `Name_Publisher`.
fn names_of_package(subkey: Subkey) -> Vec<String> {
    match subkey.name.split('_').collect::<Vec<_>>()[..] {
        [name, .., publisher] => vec![name.into(), format!("{name}_{publisher}")],
        _ => vec![subkey.name],
    }
}
