//! Tests name places as Linux has them. These are the same places on the other systems.

/// Each row is one place on Linux, on macOS and on Windows.
const PLACES: [[&str; 3]; 5] = [
    [
        "~/.cache/pip",
        "~/Library/Caches/pip",
        "~/AppData/Local/pip/Cache",
    ],
    ["~/.cache/uv", "~/.cache/uv", "~/AppData/Local/uv/cache"],
    ["~/.npm", "~/.npm", "~/AppData/Local/npm-cache"],
    [
        "~/.local/state/dsh-clean",
        "~/Library/Application Support/dsh-clean",
        "~/AppData/Local/dsh-clean",
    ],
    ["~/.local/share/Trash", "~/.Trash", "$Recycle.Bin"],
];
/// This system's column in [`PLACES`].
const HERE: usize = cfg!(target_os = "macos") as usize + 2 * cfg!(windows) as usize;

pub const HOME: &str = ["home/ana", "Users/ana", "Users/ana"][HERE];

/// Rewrites a path from Linux's layout to this system's.
pub fn here(as_on_linux: &str) -> String {
    moved(as_on_linux, 0, HERE)
}

/// Rewrites a path from this system's layout to Linux's.
pub fn as_on_linux(here: &str) -> String {
    moved(here, HERE, 0)
}

fn moved(path: &str, from: usize, to: usize) -> String {
    let within = |place: &[&str; 3]| {
        let rest = path
            .strip_prefix(place[from])
            .filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some(format!("{}{rest}", place[to]))
    };
    PLACES.iter().find_map(within).unwrap_or(path.into())
}
