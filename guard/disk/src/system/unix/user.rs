//! The user who runs us.

use std::path::PathBuf;
use std::sync::LazyLock;

use uzers::os::unix::UserExt;

/// Our user id. It is asked for once, since a walk compares it with the owner of every file.
pub static UID: LazyLock<u32> = LazyLock::new(|| rustix::process::geteuid().as_raw());

/// The user who runs this process, who under `sudo` is root.
#[derive(Clone, Copy, Debug)]
pub struct CurrentUser;

impl CurrentUser {
    /// Returns the system's own name for this user: a number on Unix, and a SID on Windows.
    pub fn id() -> String {
        UID.to_string()
    }

    pub fn is_administrator() -> bool {
        *UID == 0
    }

    /// Whether the environment may be another user's, as under `sudo`.
    pub(crate) fn may_have_borrowed_environment() -> bool {
        CurrentUser::is_administrator()
    }

    /// Finds the home of the user who started us through `sudo` or `pkexec`.
    pub fn home_of_sudo_caller() -> Option<PathBuf> {
        let caller: u32 = ["SUDO_UID", "PKEXEC_UID"]
            .iter()
            .find_map(|name| std::env::var(name).ok()?.parse().ok())?;
        uzers::get_user_by_uid(caller).map(|user| user.home_dir().to_owned())
    }

    /// Finds this user's home in the user database, whatever `HOME` says.
    pub fn registered_home() -> Option<PathBuf> {
        uzers::get_user_by_uid(*UID).map(|user| user.home_dir().to_owned())
    }
}
