//! What every command that looks at the machine is given.

use std::sync::{Arc, LazyLock};

use cleanup_disk::survey::TaskControl;

use super::Knowledge;
use crate::environment::Environment;
use crate::model::Error;
use crate::sandbox::Guard;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub environment: &'a Environment,
    /// The rules that come with the program. Measuring never needs them, so they load on first use.
    pub shipped: &'a LazyLock<Knowledge>,
    pub control: &'a Arc<TaskControl>,
}

impl Context<'_> {
    /// Opens a guard for the machine that we run on, with the protected list as it is now.
    pub(crate) fn open_guard(&self) -> Result<Guard, Error> {
        let machine = self.environment.machine(&self.environment.config()?);
        Guard::open(&machine, self.control.clone())
    }
}
