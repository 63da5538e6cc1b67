//! Stands in for Linux's wall on the systems where we have none.

use std::io;
use std::process::{Child, Command};

use crate::transcript::Openings;

/// An empty enum, because there is no wall on this system.
pub enum Wall {}

impl Wall {
    pub fn is_available() -> bool {
        false
    }

    pub fn new(_: &Openings) -> io::Result<Wall> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn enclose(self, _: &mut Command) {
        match self {}
    }

    pub(crate) fn kill_all(child: &mut Child) -> io::Result<()> {
        child.kill()
    }
}
