//! The person's known folders, resolved once.

use std::path::{Path, PathBuf};

use directories::{BaseDirs, UserDirs};

use crate::facts::macos::is_privacy_denial;
use crate::volumes::existing_ancestor;
use crate::{Bounds, CurrentUser, system, with_links_followed};

/// Every path is absolute, has its links followed and lies within the bounds.
#[derive(Clone, Debug)]
pub struct KnownFolders {
    pub home: PathBuf,
    /// These four are the XDG folders, which many tools use on macOS and Windows too.
    pub cache: PathBuf,
    pub config: PathBuf,
    pub data: PathBuf,
    pub state: PathBuf,
    /// These two are Windows's `AppData` folders.
    pub local: PathBuf,
    pub roaming: PathBuf,
    pub documents: PathBuf,
    pub downloads: PathBuf,
    pub temp: PathBuf,
    /// Where our own files can wait while the state's volume is full.
    pub spare: Vec<PathBuf>,
    /// Documents, Desktop and their like, wherever the person has put them.
    pub libraries: Vec<PathBuf>,
    /// Where this account's state goes.
    pub own_state: PathBuf,
    /// These two are where this account's trash may be.
    pub own_home: PathBuf,
    pub own_data: PathBuf,
    /// The state folder that the environment names. It differs from `own_state` under `sudo`, and may be outside the
    /// bounds, so it is only ever read.
    pub named_state: PathBuf,
}

const DATA: &str = ".local/share";

impl KnownFolders {
    /// `None` when there is no usable home.
    pub fn find(bounds: &Bounds) -> Option<KnownFolders> {
        let inside =
            |path: &Path| Some(with_links_followed(path)).filter(|real| bounds.contains(real));
        let placed = |path: &Path| inside(path).or_else(|| inside(&bounds.beneath_root(path)?));

        let named_home = std::env::home_dir().filter(|home| home.is_absolute())?;
        let home = placed(&named_home)?;
        // A cache folder that is the home, or above it, would make the person's own folders look like caches.
        let usable =
            |named: Option<&Path>| inside(named?).filter(|folder| !home.starts_with(folder));
        let in_home =
            |named: Option<&Path>, usual: &str| usable(named).or_else(|| inside(&home.join(usual)));
        // For those that only place rules, one that leads outside the bounds is no reason to stop.
        let for_rules =
            |named: Option<&Path>, usual: &str| in_home(named, usual).unwrap_or(home.join(usual));
        let xdg = |name| {
            std::env::var_os(name)
                .map(PathBuf::from)
                .filter(|folder| folder.is_absolute())
        };
        let data = in_home(xdg("XDG_DATA_HOME").as_deref(), DATA)?;

        let (base, user) = (BaseDirs::new(), UserDirs::new());
        let named_state = base
            .as_ref()
            .map(|base| base.state_dir().unwrap_or(base.data_local_dir()).to_owned());
        let named_state = named_state.unwrap_or(named_home.join(system::STATE_IN_HOME));
        // Root trusts no state that another user can write, and leaves no files of its own in their home.
        let is_own_scratch =
            bounds.root().is_some() && system::stat(existing_ancestor(&home)).ok()?.is_own;
        let (own_state, own_data, own_home) =
            if CurrentUser::may_have_borrowed_environment() && !is_own_scratch {
                let own_home = placed(&CurrentUser::registered_home()?)?;
                (
                    inside(&own_home.join(system::STATE_IN_HOME))?,
                    inside(&own_home.join(DATA))?,
                    own_home,
                )
            } else {
                (
                    inside(&named_state).or_else(|| inside(&home.join(system::STATE_IN_HOME)))?,
                    data.clone(),
                    home.clone(),
                )
            };

        let temp = inside(&std::env::temp_dir()).or_else(|| placed(Path::new("/tmp")))?;
        let (runtime, mut spare) = (base.as_ref().and_then(BaseDirs::runtime_dir), Vec::new());
        for folder in system::SHARED_FOLDERS
            .iter()
            .map(Path::new)
            .chain(runtime)
            .chain([&*temp])
        {
            spare
                .extend(placed(folder).filter(|folder| folder.is_dir() && !spare.contains(folder)));
        }

        let app_data = base.as_ref().filter(|_| system::PLATFORM == "win32");
        Some(KnownFolders {
            cache: in_home(xdg("XDG_CACHE_HOME").as_deref(), ".cache")?,
            config: for_rules(xdg("XDG_CONFIG_HOME").as_deref(), ".config"),
            state: for_rules(xdg("XDG_STATE_HOME").as_deref(), ".local/state"),
            local: for_rules(app_data.map(BaseDirs::data_local_dir), "AppData/Local"),
            roaming: for_rules(app_data.map(BaseDirs::data_dir), "AppData/Roaming"),
            documents: for_rules(user.as_ref().and_then(UserDirs::document_dir), "Documents"),
            downloads: for_rules(user.as_ref().and_then(UserDirs::download_dir), "Downloads"),
            libraries: user.iter().flat_map(libraries).filter_map(inside).collect(),
            named_state,
            home,
            temp,
            spare,
            data,
            own_state,
            own_home,
            own_data,
        })
    }

    /// Whether macOS keeps the Trash, Mail and other apps' containers from us.
    pub fn lack_full_disk_access(&self) -> bool {
        let is_withheld = |folder| {
            self.home
                .join(folder)
                .read_dir()
                .is_err_and(|it| is_privacy_denial(system::PLATFORM, &it))
        };
        system::PLATFORM == "darwin" && [".Trash", "Library/Safari"].into_iter().any(is_withheld)
    }
}

fn libraries(user: &UserDirs) -> impl Iterator<Item = &Path> {
    [
        user.desktop_dir(),
        user.document_dir(),
        user.download_dir(),
        user.audio_dir(),
        user.picture_dir(),
        user.video_dir(),
        user.public_dir(),
    ]
    .into_iter()
    .flatten()
}
