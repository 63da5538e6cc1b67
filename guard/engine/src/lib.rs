//! The engine takes a cleanup from discovery to the report. It prints nothing and words nothing.
//!
//! Its folders are layers. Each imports only those before it, and `tests/cli/layers.rs` checks
//! that.
//!
//! | Layer | Holds |
//! |---|---|
//! | [`model`] | Items, manifests, reasons, outcomes and errors |
//! | [`sandbox`] | The guard component, which gives every verdict and every tier |
//! | [`environment`] | This machine: its folders, the configuration and the lock |
//! | [`rules`] | What is known about apps, and the [`Context`] of a command |
//! | [`commands`] | Runs a model's shell command once the guard has allowed it |
//! | [`measure`] | Step 3: sizes, equal files and look-alikes |
//! | [`actions`] | Step 4, and one module for each kind of thing that can be cleaned |
//! | [`audit`] | Steps 8 and 9: the journal that every later layer writes to, and the reports |
//! | [`request`] | Step 1: what a sentence asks for |
//! | [`discover`] | Step 2: what could go |
//! | [`plan`] | Step 5: the manifest |
//! | [`run`] | Steps 6 and 7: asking and acting, then restoring or purging |

pub mod actions;
pub mod audit;
pub mod commands;
pub mod discover;
pub mod environment;
pub mod measure;
pub mod model;
pub mod plan;
pub mod request;
pub mod rules;
pub mod run;
pub mod sandbox;

pub use cleanup_disk as disk;
pub use environment::Environment;
pub use model::{ConfigFault, Error, ManifestFault, RuleFault, SpelledPath};
pub use model::{inert, is_deceptive, nearest, short_id, shown};
pub use rules::Context;
