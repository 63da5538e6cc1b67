//! dpkg, rpm, pacman, Flatpak, Snap and desktop entries.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Inventory, InventoryRoots, text};
use crate::program::Invocation;

const TIME_FOR_RPM: Duration = Duration::from_secs(60);

/// A log, and the words that stand before the name of a package that was removed.
const LOGS: [(&str, &[&str]); 4] = [
    ("var/log/dpkg.log.1", &[" remove ", " purge "]),
    ("var/log/dpkg.log", &[" remove ", " purge "]),
    ("var/log/pacman.log", &[" [ALPM] removed "]),
    ("var/log/dnf.rpm.log", &[" Erase: "]),
];

pub fn read(inventory: &mut Inventory, grounds: &InventoryRoots<'_>) {
    let (top, home) = (grounds.top, &grounds.folders.home);
    dpkg(inventory, &top.join("var/lib/dpkg"));
    for package in inventory
        .names_in("pacman", &top.join("var/lib/pacman/local"))
        .unwrap_or_default()
    {
        inventory.add(without_version(&package));
    }
    let has_files = |folder: &PathBuf| {
        folder
            .read_dir()
            .is_ok_and(|mut files| files.next().is_some())
    };
    if let Some(database) = ["usr/lib/sysimage/rpm", "var/lib/rpm"]
        .map(|it| top.join(it))
        .into_iter()
        .find(has_files)
    {
        let rpm = Invocation::from_path("rpm", &["PATH", "HOME"], top, TIME_FOR_RPM);
        let query = rpm.map(|rpm| {
            rpm.with(["--dbpath"])
                .with([&database])
                .with(["-qa", "--qf", "%{NAME}\\n"])
        });
        inventory.add_listed_by("rpm", &database, query);
    }
    LOGS.iter()
        .for_each(|(log, verbs)| removals(inventory, &top.join(log), verbs));

    let mut flatpaks = vec![
        top.join("var/lib/flatpak"),
        grounds.folders.data.join("flatpak"),
    ];
    let others = top.join("etc/flatpak/installations.d");
    for file in inventory.names_in("Flatpak", &others).unwrap_or_default() {
        let settings = inventory
            .text_of("Flatpak", &others.join(file))
            .unwrap_or_default();
        flatpaks
            .extend(values(&settings, "Path").map(|path| top.join(path.trim_start_matches('/'))));
    }
    sandbox(
        inventory,
        "Flatpak",
        home.join(".var/app"),
        flatpaks.iter().map(|it| (it.clone(), it.join("app"))),
    );
    sandbox(
        inventory,
        "Snap",
        home.join("snap"),
        ["snap", "var/lib/snapd/snap"].map(|it| (top.join(it), top.join(it))),
    );

    let shared = ["usr/share", "usr/local/share"].map(|it| top.join(it));
    for data in shared
        .iter()
        .chain([&grounds.folders.data, &home.join(".nix-profile/share")])
    {
        desktop_entries(inventory, &data.join("applications"));
    }
    // What was installed by hand, with no package.
    for folder in ["usr/bin", "usr/games", "usr/local/bin", "usr/sbin"]
        .map(|it| top.join(it))
        .into_iter()
        .chain([home.join(".local/bin"), home.join("Applications")])
    {
        inventory
            .names_in("PATH", &folder)
            .unwrap_or_default()
            .iter()
            .for_each(|program| inventory.add(program));
    }
}

/// What follows `key` and a colon or an equals sign, on each line that starts so.
fn values<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| {
        Some(
            line.strip_prefix(key)?
                .trim_start()
                .strip_prefix([':', '='])?
                .trim(),
        )
    })
}

/// `name-1.2-3` is `name`.
fn without_version(package: &str) -> &str {
    package.rsplitn(3, '-').nth(2).unwrap_or(package)
}

fn dpkg(inventory: &mut Inventory, database: &Path) {
    let status = database.join("status");
    for package in inventory
        .text_of("dpkg", &status)
        .unwrap_or_default()
        .split("\n\n")
    {
        let Some(name) = values(package, "Package").next() else {
            continue;
        };
        match values(package, "Status")
            .next()
            .and_then(|status| status.rsplit(' ').next())
        {
            Some("not-installed") => {}
            Some("config-files") => {
                // Its list of files is rewritten as it is removed.
                let rewritten = database
                    .join(format!("info/{name}.list"))
                    .metadata()
                    .and_then(|list| list.modified());
                inventory.add_removal(
                    name,
                    &status,
                    rewritten.ok().and_then(|time| time.try_into().ok()),
                );
            }
            Some(_) | None => {
                let provided = values(package, "Provides").flat_map(|list| list.split(','));
                provided
                    .filter_map(|it| it.split_whitespace().next())
                    .chain([name])
                    .for_each(|it| inventory.add(it));
            }
        }
    }
}

/// A log that cannot be read only leaves a removal unproved.
fn removals(inventory: &mut Inventory, log: &Path, verbs: &[&str]) {
    for line in text(log).unwrap_or_default().lines() {
        let Some((verb, (_, rest))) = verbs
            .iter()
            .find_map(|verb| Some((verb, line.split_once(verb)?)))
        else {
            continue;
        };
        let package = rest.split(' ').next().unwrap_or_default();
        let name = if verb.contains("Erase") {
            without_version(package)
        } else {
            package.split(':').next().unwrap_or(package)
        };
        let day = line
            .trim_start_matches('[')
            .get(..10)
            .and_then(|day| format!("{day}T00:00Z").parse().ok());
        inventory.add_removal(name, log, day);
    }
}

/// `installations` are each one's folder, and the folder in it that lists its apps.
fn sandbox(
    inventory: &mut Inventory,
    kind: &'static str,
    data: PathBuf,
    installations: impl IntoIterator<Item = (PathBuf, PathBuf)>,
) {
    let mut found = None;
    for (installation, apps) in installations {
        if inventory.names_in(kind, &installation).is_some() {
            inventory
                .names_in(kind, &apps)
                .unwrap_or_default()
                .iter()
                .for_each(|app| inventory.add(app));
            found.get_or_insert(installation);
        }
    }
    inventory
        .sandboxes
        .extend(found.map(|installation| (data, installation)));
}

fn desktop_entries(inventory: &mut Inventory, folder: &Path) {
    for file in inventory
        .names_in("desktop entries", folder)
        .unwrap_or_default()
    {
        let Some(id) = file.strip_suffix(".desktop") else {
            continue;
        };
        let entry = text(&folder.join(&file)).unwrap_or_default();
        let words = values(&entry, "Exec")
            .flat_map(str::split_whitespace)
            .filter(|word| !word.starts_with(['-', '%']));
        let programs = words.filter_map(|word| word.trim_matches('"').rsplit('/').next());
        programs
            .chain(values(&entry, "Name").take(1))
            .chain([id])
            .for_each(|name| inventory.add(name));
    }
}
