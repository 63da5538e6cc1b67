//! The console: the one channel that a pipe or a redirection cannot feed. It is read and written as UTF-16, so that
//! Chinese is intact under any code page.

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::ptr::null;

use windows_sys::Win32::System::Console::{
    FlushConsoleInputBuffer, GetConsoleMode, ReadConsoleW, WriteConsoleW,
};

use super::succeeded;

pub struct Terminal {
    keys: File,
    screen: File,
}

impl Terminal {
    pub fn open() -> Option<Terminal> {
        let [keys, screen] = ["CONIN$", "CONOUT$"]
            .map(|name| File::options().read(true).write(true).open(name).ok());
        let terminal = Terminal {
            keys: keys?,
            screen: screen?,
        };
        // SAFETY: the handle is open, and it writes one number.
        succeeded(unsafe { GetConsoleMode(terminal.keys.as_raw_handle(), &mut 0) })
            .ok()
            .map(|()| terminal)
    }

    pub fn write(&mut self, text: &str) -> io::Result<()> {
        let units: Vec<u16> = text.replace('\n', "\r\n").encode_utf16().collect();
        let (screen, mut rest, mut written) = (self.screen.as_raw_handle(), &units[..], 0);
        while !rest.is_empty() {
            // SAFETY: the handle is open, and it reads no more than `rest`.
            succeeded(unsafe {
                WriteConsoleW(
                    screen,
                    rest.as_ptr(),
                    rest.len() as u32,
                    &mut written,
                    null(),
                )
            })?;
            rest = rest
                .get(written as usize..)
                .filter(|_| written > 0)
                .ok_or(io::ErrorKind::WriteZero)?;
        }
        Ok(())
    }

    pub fn discard_typed(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        succeeded(unsafe { FlushConsoleInputBuffer(self.keys.as_raw_handle()) })
    }

    pub fn read_line(&mut self) -> io::Result<Option<String>> {
        let (keys, mut line, mut units, mut read) =
            (self.keys.as_raw_handle(), Vec::new(), [0u16; 256], 0);
        while line.last() != Some(&u16::from(b'\n')) {
            // SAFETY: the handle is open, and it writes no more than the buffer's length.
            succeeded(unsafe {
                ReadConsoleW(
                    keys,
                    units.as_mut_ptr().cast(),
                    units.len() as u32,
                    &mut read,
                    null(),
                )
            })?;
            if read == 0 {
                return Ok(None);
            }
            line.extend(&units[..read as usize]);
        }
        Ok(Some(String::from_utf16_lossy(&line).trim().to_owned()))
    }
}
