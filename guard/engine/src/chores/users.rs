//! The users on whose behalf an administrator asks a cleaner what is unused.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use cleanup_disk::program::{Invocation, User};
use cleanup_disk::{CurrentUser, Presence};

use crate::Environment;

pub(super) struct LocalUser {
    user: User,
    home: PathBuf,
    data: PathBuf,
}

/// Each user who has, or may have, `folder` in their data folder. Empty unless we are the administrator.
pub(super) fn users_with(folder: &str, environment: &Environment) -> io::Result<Vec<LocalUser>> {
    if !CurrentUser::is_administrator() {
        return Ok(Vec::new());
    }
    let mut homes = vec![environment.folders.own_home.clone()];
    homes.extend(
        CurrentUser::home_of_sudo_caller().and_then(|home| environment.bounds.place(&home)),
    );
    homes.extend(unless_missing(homes_in_passwd(environment))?);
    homes.extend(unless_missing(folders_in_home(environment))?);
    let mut homes_by_data: BTreeMap<_, _> = homes
        .into_iter()
        .map(|home| (home.join(".local/share"), home))
        .collect();
    homes_by_data.insert(
        environment.folders.data.clone(),
        environment.folders.home.clone(),
    );
    homes_by_data
        .retain(|data, _| Presence::of_anything_at(&data.join(folder)) != Presence::Absent);
    let user = |(data, home): (PathBuf, PathBuf)| {
        Ok(LocalUser {
            user: cleanup_disk::owner_of(&home)?,
            home,
            data,
        })
    };
    homes_by_data.into_iter().map(user).collect()
}

fn homes_in_passwd(environment: &Environment) -> io::Result<Vec<PathBuf>> {
    let passwd = std::fs::read(environment.top().join("etc/passwd"))?;
    let passwd = String::from_utf8_lossy(&passwd);
    let homes = passwd
        .lines()
        .filter_map(|line| line.split(':').nth(5)?.strip_prefix('/'));
    Ok(homes.map(|home| environment.top().join(home)).collect())
}

/// A user who logs in through a directory service has a home here, and no line in `passwd`.
fn folders_in_home(environment: &Environment) -> io::Result<Vec<PathBuf>> {
    environment
        .top()
        .join("home")
        .read_dir()?
        .map(|entry| Ok(entry?.path()))
        .collect()
}

fn unless_missing(homes: io::Result<Vec<PathBuf>>) -> io::Result<Vec<PathBuf>> {
    homes.or_else(|error| {
        if error.kind() == io::ErrorKind::NotFound {
            Ok(Vec::new())
        } else {
            Err(error)
        }
    })
}

impl LocalUser {
    /// `invocation` as this user would run it. Root must neither trust their files nor leave its own among them.
    pub fn running(&self, mut invocation: Invocation) -> Invocation {
        invocation
            .variables
            .push(("HOME".into(), self.home.clone().into()));
        invocation
            .variables
            .push(("XDG_DATA_HOME".into(), self.data.clone().into()));
        Invocation {
            user: Some(self.user).filter(|user| user.id != 0),
            ..invocation
        }
    }
}
