use std::fs;

use super::*;
use crate::Bounds;

fn inventory(platform: &str, files: &[(&str, &str)]) -> Inventory {
    inventory_with(platform, files, None)
}

fn inventory_with(platform: &str, files: &[(&str, &str)], registry: Option<Registry>) -> Inventory {
    let scratch = tempfile::tempdir().unwrap();
    let top = crate::real_path(scratch.path()).unwrap();
    for (file, contents) in files {
        fs::create_dir_all(top.join(file).parent().unwrap()).unwrap();
        fs::write(top.join(file), contents).unwrap();
    }
    let folders = KnownFolders {
        home: top.join("home"),
        data: top.join("home/data"),
        ..KnownFolders::find(&Bounds::within(&top).unwrap()).unwrap()
    };
    Inventory::read(
        platform,
        &InventoryRoots {
            top: &top,
            folders: &folders,
            programs: &[top.join("bin")],
            registry,
        },
    )
}

fn names<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    names.into_iter().cloned().collect::<Vec<_>>().join(",")
}

#[test]
fn each_linux_source_adds_its_names() {
    let status = "Package: a\nStatus: install ok installed\nProvides: b (= 1), c\n\n\
                  Package: gone\nStatus: deinstall ok config-files\n\n\
                  Package: half\nStatus: deinstall ok half-installed\n";
    let found = inventory(
        "linux",
        &[
            ("var/lib/dpkg/status", status),
            (
                "var/log/dpkg.log",
                "2026-03-01 10:00:00 remove purged:amd64 1.0 <none>\n\
                 2026-03-01 10:00:00 install a:all <none> 1\n",
            ),
            ("var/lib/pacman/local/two-words-1.2-3/desc", ""),
            (
                "var/log/pacman.log",
                "[2026-03-01T10:00:00+0800] [ALPM] removed arch-app (1.0-1)\n",
            ),
            (
                "var/log/dnf.rpm.log",
                "2026-03-01T10:00:00+0800 SUBDEBUG Erase: rpm-app-2:1.0-1.fc41.x86_64\n",
            ),
            ("home/data/flatpak/app/org.x.Flat/current", ""),
            (
                "etc/flatpak/installations.d/big.conf",
                "[Installation \"big\"]\nPath=/big\n",
            ),
            ("big/app/org.x.Far/current", ""),
            ("snap/snappy/current", ""),
            (
                "home/data/applications/entry.desktop",
                "Name=Shown\nExec=\"/opt/Run.AppImage\" --flag %U\n",
            ),
            ("bin/tool", ""),
        ],
    );
    assert_eq!(
        names(&found.installed),
        "a,b,c,entry,half,org.x.far,org.x.flat,run.appimage,shown,snappy,tool,two-words"
    );
    assert_eq!(names(found.removed.keys()), "arch-app,gone,purged,rpm-app");
    assert_eq!(
        found.removed["arch-app"].at,
        "2026-03-01T00:00Z".parse().ok()
    );
    assert_eq!(found.sandboxes.len(), 2);
    assert!(found.unreadable.is_empty());
}

#[test]
fn a_source_that_is_there_and_cannot_be_read_is_noted() {
    let status_is_a_folder = inventory("linux", &[("var/lib/dpkg/status/folder", "")]);
    assert_eq!(status_is_a_folder.unreadable.len(), 1);

    let torn_info = [("Applications/A.app/Contents/Info.plist", "<plist")];
    assert_eq!(inventory("darwin", &torn_info).unreadable.len(), 1);

    let without_registry = inventory("win32", &[]);
    assert_eq!(without_registry.unreadable.len(), 1);
}

#[test]
fn a_bundle_goes_by_its_name_and_its_id_and_a_receipt_is_no_installation() {
    let info =
        "<plist><dict><key>CFBundleIdentifier</key><string>com.x.Deep</string></dict></plist>";
    let files = [
        ("Applications/Suite/Deep One.app/Contents/Info.plist", info),
        ("var/db/receipts/com.x.old.plist", ""),
    ];
    let found = inventory("darwin", &files);
    assert_eq!(names(&found.installed), "com.x.deep,deep one");
    assert_eq!(names(found.removed.keys()), "com.x.old");
}

#[test]
fn windows_programs_go_by_their_keys_their_shown_names_and_their_package_families() {
    let registry: Registry = |key| {
        let (name, display_name) = match key {
            _ if key.starts_with(r"HKLM\Software\Microsoft") => ("WeChat", Some("微信".into())),
            _ if key.ends_with("Packages") => ("Microsoft.Paint_11.2.0.0_x64__8wekyb", None),
            _ => return Err(io::ErrorKind::NotFound.into()),
        };
        Ok(vec![Subkey {
            name: name.into(),
            display_name,
        }])
    };
    let found = inventory_with("win32", &[("bin/code.exe", "")], Some(registry));
    assert_eq!(
        names(&found.installed),
        "code,microsoft.paint,microsoft.paint_8wekyb,wechat,微信"
    );
    assert!(found.unreadable.is_empty());

    let denying: Registry = |_| Err(io::ErrorKind::PermissionDenied.into());
    let denied = inventory_with("win32", &[], Some(denying));
    assert_eq!(denied.unreadable.len(), 4);
}

#[test]
fn the_real_registry_has_the_keys_that_are_read() {
    let found = inventory_with("win32", &[], crate::REGISTRY);
    assert_eq!(found.unreadable.is_empty(), crate::PLATFORM == "win32");
}
