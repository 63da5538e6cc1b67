//! The person's known folders, resolved once.

use std::path::{Path, PathBuf};

use directories::{BaseDirs, UserDirs};

use crate::facts::macos::is_privacy_denial;
use crate::volumes::existing_ancestor;
use crate::{Bounds, CurrentUser, system, with_links_followed};

const DATA_IN_HOME: &str = ".local/share";

/// The home, and the folders in which programs keep things by convention.
///
/// Paths are absolute, have their links followed and lie within the bounds, unless a field says
/// otherwise. The XDG folders are filled on every system, since many tools use them everywhere.
#[derive(Clone, Debug)]
pub struct KnownFolders {
    pub home: PathBuf,
    /// `XDG_CACHE_HOME`.
    pub cache: PathBuf,
    /// `XDG_CONFIG_HOME`.
    pub config: PathBuf,
    /// `XDG_DATA_HOME`.
    pub data: PathBuf,
    /// `XDG_STATE_HOME`.
    pub state: PathBuf,
    /// Windows's `AppData\Local`.
    pub local: PathBuf,
    /// Windows's `AppData\Roaming`.
    pub roaming: PathBuf,
    pub documents: PathBuf,
    pub downloads: PathBuf,
    pub desktop: PathBuf,
    pub pictures: PathBuf,
    pub videos: PathBuf,
    pub music: PathBuf,
    pub temp: PathBuf,
    /// Folders in which our own files can wait while the state's volume is full.
    pub spare: Vec<PathBuf>,
    /// Documents, Desktop and their like, wherever the person has put them.
    pub libraries: Vec<PathBuf>,
    /// The state folder of the user who runs us. Under `sudo` it is root's.
    pub own_state: PathBuf,
    /// The home of the user who runs us, which holds their trash on macOS.
    pub own_home: PathBuf,
    /// The data folder of the user who runs us, which holds their trash on Linux.
    pub own_data: PathBuf,
    /// The state folder that the environment names. It differs from `own_state` under `sudo`, and
    /// may be outside the bounds, so it is only ever read.
    pub named_state: PathBuf,
}

impl KnownFolders {
    /// Resolves the folders from the environment. It returns `None` when there is no usable home.
    pub fn find(bounds: &Bounds) -> Option<KnownFolders> {
        let named_home = std::env::home_dir().filter(|home| home.is_absolute())?;
        let resolver = FolderResolver {
            bounds,
            home: placed(bounds, &named_home)?,
        };
        let base = BaseDirs::new();
        let user = UserDirs::new();
        let app_data = base.as_ref().filter(|_| system::PLATFORM == "win32");

        let named_state = match &base {
            Some(base) => base.state_dir().unwrap_or(base.data_local_dir()).to_owned(),
            None => named_home.join(system::STATE_IN_HOME),
        };
        let data = resolver.required(xdg("XDG_DATA_HOME").as_deref(), DATA_IN_HOME)?;
        let own = resolver.own_folders(&named_state, &data)?;
        let temp =
            inside(bounds, &std::env::temp_dir()).or_else(|| placed(bounds, Path::new("/tmp")))?;
        let runtime = base.as_ref().and_then(BaseDirs::runtime_dir);
        let library = |named: fn(&UserDirs) -> Option<&Path>, usual| {
            resolver.for_rules(user.as_ref().and_then(named), usual)
        };

        Some(KnownFolders {
            cache: resolver.required(xdg("XDG_CACHE_HOME").as_deref(), ".cache")?,
            config: resolver.for_rules(xdg("XDG_CONFIG_HOME").as_deref(), ".config"),
            data,
            state: resolver.for_rules(xdg("XDG_STATE_HOME").as_deref(), ".local/state"),
            local: resolver.for_rules(app_data.map(BaseDirs::data_local_dir), "AppData/Local"),
            roaming: resolver.for_rules(app_data.map(BaseDirs::data_dir), "AppData/Roaming"),
            documents: library(UserDirs::document_dir, "Documents"),
            downloads: library(UserDirs::download_dir, "Downloads"),
            desktop: library(UserDirs::desktop_dir, "Desktop"),
            pictures: library(UserDirs::picture_dir, "Pictures"),
            videos: library(UserDirs::video_dir, "Videos"),
            music: library(UserDirs::audio_dir, "Music"),
            spare: spare_folders(bounds, runtime, &temp),
            temp,
            libraries: user.map_or(Vec::new(), |user| libraries(bounds, &user)),
            own_state: own.state,
            own_home: own.home,
            own_data: own.data,
            named_state,
            home: resolver.home,
        })
    }

    /// Whether macOS keeps the Trash, Mail and other apps' containers from us.
    pub fn lack_full_disk_access(&self) -> bool {
        let is_withheld = |folder| {
            let listing = self.home.join(folder).read_dir();
            listing.is_err_and(|error| is_privacy_denial(system::PLATFORM, &error))
        };
        system::PLATFORM == "darwin" && [".Trash", "Library/Safari"].into_iter().any(is_withheld)
    }
}

/// Chooses between the folder that the environment names and its usual place in the home.
struct FolderResolver<'a> {
    bounds: &'a Bounds,
    home: PathBuf,
}

/// The folders of the user who runs us.
struct OwnFolders {
    home: PathBuf,
    state: PathBuf,
    data: PathBuf,
}

impl FolderResolver<'_> {
    /// Takes `named` if it is usable, and else `usual`. It is `None` if that leaves the bounds.
    fn required(&self, named: Option<&Path>, usual: &str) -> Option<PathBuf> {
        named
            .and_then(|named| inside(self.bounds, named))
            // A cache folder at or above the home would make the person's folders look like caches.
            .filter(|folder| !self.home.starts_with(folder))
            .or_else(|| inside(self.bounds, &self.home.join(usual)))
    }

    /// Resolves a folder that only places rules, so that leaving the bounds is no reason to stop.
    fn for_rules(&self, named: Option<&Path>, usual: &str) -> PathBuf {
        self.required(named, usual)
            .unwrap_or_else(|| self.home.join(usual))
    }

    fn own_folders(&self, named_state: &Path, data: &Path) -> Option<OwnFolders> {
        let is_own_scratch = self.bounds.root().is_some()
            && system::stat(existing_ancestor(&self.home)).ok()?.is_own;

        // Root trusts no state that another user can write, and leaves no files in their home.
        if CurrentUser::may_have_borrowed_environment() && !is_own_scratch {
            let home = placed(self.bounds, &CurrentUser::registered_home()?)?;
            return Some(OwnFolders {
                state: inside(self.bounds, &home.join(system::STATE_IN_HOME))?,
                data: inside(self.bounds, &home.join(DATA_IN_HOME))?,
                home,
            });
        }

        let state = inside(self.bounds, named_state)
            .or_else(|| inside(self.bounds, &self.home.join(system::STATE_IN_HOME)))?;
        Some(OwnFolders {
            home: self.home.clone(),
            state,
            data: data.to_owned(),
        })
    }
}

/// Follows the links in `path`, and returns the result if it is within the bounds.
fn inside(bounds: &Bounds, path: &Path) -> Option<PathBuf> {
    let real = with_links_followed(path);
    bounds.contains(&real).then_some(real)
}

/// Like [`inside`], but a path outside the root is tried again beneath it.
fn placed(bounds: &Bounds, path: &Path) -> Option<PathBuf> {
    inside(bounds, path).or_else(|| inside(bounds, &bounds.beneath_root(path)?))
}

/// Reads an XDG variable. The specification says to ignore a relative path.
fn xdg(variable: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(std::env::var_os(variable)?);
    folder.is_absolute().then_some(folder)
}

fn spare_folders(bounds: &Bounds, runtime: Option<&Path>, temp: &Path) -> Vec<PathBuf> {
    let shared = system::SHARED_FOLDERS.iter().map(Path::new);
    let mut spare = Vec::new();
    for candidate in shared.chain(runtime).chain([temp]) {
        if let Some(folder) = placed(bounds, candidate)
            && folder.is_dir()
            && !spare.contains(&folder)
        {
            spare.push(folder);
        }
    }
    spare
}

fn libraries(bounds: &Bounds, user: &UserDirs) -> Vec<PathBuf> {
    let named = [
        user.desktop_dir(),
        user.document_dir(),
        user.download_dir(),
        user.audio_dir(),
        user.picture_dir(),
        user.video_dir(),
        user.public_dir(),
    ];
    named
        .into_iter()
        .filter_map(|folder| inside(bounds, folder?))
        .collect()
}
