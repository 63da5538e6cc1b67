//! Bundles and installer receipts.

use std::path::Path;

use super::{Inventory, InventoryRoots};

pub fn read(inventory: &mut Inventory, grounds: &InventoryRoots<'_>) {
    let shared = ["Applications", "System/Applications"].map(|folder| grounds.top.join(folder));
    for folder in shared
        .iter()
        .chain([&grounds.folders.home.join("Applications")])
    {
        bundles(inventory, folder, true);
    }
    // A receipt outlives its app, so it shows only that the app was here once.
    let receipts = grounds.top.join("var/db/receipts");
    for file in inventory
        .names_in("receipts", &receipts)
        .unwrap_or_default()
    {
        if let Some(package) = file.strip_suffix(".plist") {
            inventory.add_removal(package, &receipts.join(&file), None);
        }
    }
}

fn bundles(inventory: &mut Inventory, folder: &Path, with_subfolders: bool) {
    for name in inventory.names_in("bundles", folder).unwrap_or_default() {
        let path = folder.join(&name);
        if let Some(app) = name.strip_suffix(".app") {
            inventory.add(app);
            let info = path.join("Contents/Info.plist");
            let keys = inventory.consult(
                "bundles",
                &info,
                plist::from_file(&info).map_err(std::io::Error::other),
            );
            let id = keys
                .as_ref()
                .and_then(|keys: &plist::Dictionary| keys.get("CFBundleIdentifier")?.as_string());
            id.into_iter().for_each(|id| inventory.add(id));
        } else if with_subfolders && path.is_dir() {
            bundles(inventory, &path, false);
        }
    }
}
