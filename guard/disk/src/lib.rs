//! Every system call that Cleanup Mode makes on a person's files, behind one portable interface.
//!
//! This crate makes the call and holds no opinion. `system` is the one folder that each operating system supplies.
//! All else is portable, and that includes [`facts`], which reads what macOS and Windows answer.

mod bounds;
mod command_line;
pub mod dupes;
pub mod facts;
mod folders;
pub mod git;
pub mod inventory;
pub mod local_api;
pub mod memory;
mod names;
#[cfg(not(target_os = "linux"))]
mod no_wall;
mod processes;
pub mod program;
mod removal;
mod slot;
mod stat;
pub mod survey;
mod threads;
mod volumes;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
#[cfg(unix)]
mod unix;

pub use bounds::{Bounds, Located};
pub use folders::KnownFolders;
pub use git::worktree;
pub use names::{folded, names_in, with_links_followed, with_parents_followed};
pub use processes::{Holder, Process, Processes, ancestor_programs, deleted_but_open};
pub use program::transcript;
pub use removal::RemovalTally;
pub use slot::{ItemToTrash, TrashSlot};
pub use stat::{FileKind, Identity, Presence, Stat};
pub use system::trash::Trash;
pub use system::{
    CodeAligned, CurrentUser, MAKE_EXECUTABLE, MOUNT_TABLE, PLATFORM, REGISTRY, Terminal, Wall,
    allocate, commit_frees, create_private_folders, is_in_memory, is_read_only, is_remote,
    is_writable, machine_id, open_to_read, owner_of, path_from_bytes, pool_of, prepare_process,
    purgeable_bytes, real_path, stat, sync_folder, twin_folders, volumes,
};
pub use threads::start_walkers;
pub use volumes::{Room, Space, Volume, free_bytes, is_full, mount_point, space};

/// Lets code run where it lies. It must start at a page boundary.
///
/// # Safety
/// The pages that it touches must be read-only already, since they can no longer be written afterwards.
pub type MakeExecutable = unsafe fn(&'static [u8]) -> std::io::Result<()>;
