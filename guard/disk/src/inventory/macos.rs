//! Reads app bundles and installer receipts.

use std::io;
use std::path::Path;

use super::{Inventory, InventoryRoots};

/// An app may lie in a folder of its suite, such as `/Applications/Utilities`.
const SUBFOLDER_LEVELS: usize = 1;

pub fn read(inventory: &mut Inventory, roots: &InventoryRoots<'_>) {
    let app_folders = [
        roots.top.join("Applications"),
        roots.top.join("System/Applications"),
        roots.folders.home.join("Applications"),
    ];
    for folder in app_folders {
        read_bundles(inventory, &folder, SUBFOLDER_LEVELS);
    }
    read_receipts(inventory, &roots.top.join("var/db/receipts"));
}

fn read_bundles(inventory: &mut Inventory, folder: &Path, levels_left: usize) {
    for name in inventory.names_in("bundles", folder).unwrap_or_default() {
        let path = folder.join(&name);
        if let Some(app) = name.strip_suffix(".app") {
            inventory.add(app);
            if let Some(id) = bundle_id(inventory, &path) {
                inventory.add(&id);
            }
        } else if levels_left > 0 && path.is_dir() {
            read_bundles(inventory, &path, levels_left - 1);
        }
    }
}

fn bundle_id(inventory: &mut Inventory, bundle: &Path) -> Option<String> {
    let info_file = bundle.join("Contents/Info.plist");
    let parsed = plist::from_file(&info_file).map_err(io::Error::other);
    let info: plist::Dictionary = inventory.note_reading("bundles", &info_file, parsed)?;
    Some(info.get("CFBundleIdentifier")?.as_string()?.to_owned())
}

/// Reads the installer's receipts in `folder`. A receipt outlives its app, so it shows only that
/// the app was here once.
fn read_receipts(inventory: &mut Inventory, folder: &Path) {
    for file in inventory.names_in("receipts", folder).unwrap_or_default() {
        if let Some(package) = file.strip_suffix(".plist") {
            inventory.add_removal(package, &folder.join(&file), None);
        }
    }
}
