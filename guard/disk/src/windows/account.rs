//! The user who runs us.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::LazyLock;

use windows_sys::Win32::Foundation::LocalFree;
use windows_sys::Win32::Security::Authorization::ConvertSidToStringSidW;
use windows_sys::Win32::Security::{GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenUser};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::Win32::UI::Shell::IsUserAnAdmin;

use super::succeeded;

/// Such as `S-1-5-21-…`.
pub(super) static SID: LazyLock<Option<String>> = LazyLock::new(|| sid().ok());

#[derive(Clone, Copy, Debug)]
pub struct CurrentUser;

impl CurrentUser {
    pub fn id() -> String {
        SID.clone().unwrap_or_default()
    }

    /// Whether this process is elevated.
    pub fn is_administrator() -> bool {
        // SAFETY: it takes nothing.
        unsafe { IsUserAnAdmin() != 0 }
    }

    /// An elevated process gets the environment of the account that it runs as.
    pub(crate) fn may_have_borrowed_environment() -> bool {
        false
    }

    pub fn home_of_sudo_caller() -> Option<PathBuf> {
        None
    }

    pub fn registered_home() -> Option<PathBuf> {
        directories::BaseDirs::new().map(|known| known.home_dir().to_owned())
    }
}

fn sid() -> io::Result<String> {
    // Room for a `TOKEN_USER` and the longest SID behind it.
    let (mut token, mut user, mut text) = (null_mut(), [0u64; 16], null_mut());
    // SAFETY: each call writes only within what it is given. The SID lies in `user`, and the text ends with a zero and
    // is ours to free.
    unsafe {
        succeeded(OpenProcessToken(
            GetCurrentProcess(),
            TOKEN_QUERY,
            &mut token,
        ))?;
        let (token, room) = (
            OwnedHandle::from_raw_handle(token),
            size_of_val(&user) as u32,
        );
        succeeded(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            user.as_mut_ptr().cast(),
            room,
            &mut 0,
        ))?;
        succeeded(ConvertSidToStringSidW(
            (*user.as_ptr().cast::<TOKEN_USER>()).User.Sid,
            &mut text,
        ))?;
        let units: Vec<u16> = (0..)
            .map(|at| *text.add(at))
            .take_while(|&unit| unit != 0)
            .collect();
        LocalFree(text.cast());
        Ok(String::from_utf16_lossy(&units))
    }
}
