//! The review page: one more channel for the same questions. It can narrow a manifest, and never add to one.

mod desk;
mod work;

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use cleanup_engine::disk::survey::TaskControl;
use cleanup_engine::sandbox::Os;
use cleanup_engine::{Environment, disk};
use cleanup_page::PageServer;

use crate::words::{Lang, page};
use desk::Desk;

/// An open tab gives a sign of life far more often.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_millis(100);

pub struct Review {
    server: PageServer,
    desk: Desk,
    /// Holds the secret.
    pub link: String,
    /// A private file that leads to the link, so that the secret is on no command line.
    doorway: Option<tempfile::NamedTempFile>,
}

/// Whether a browser that we start would be in front of the person.
pub fn has_desktop(environment: &Environment) -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let always_has_one = Os::REAL != Os::Linux && environment.bounds.root().is_none();
    !is_set("SSH_CONNECTION") && (always_has_one || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"))
}

pub fn browse(file: &Path) -> io::Result<()> {
    open::that_detached(file)
}

impl Review {
    /// With no `session` it starts at the history.
    pub fn new(environment: &Environment, lang: Lang, session: Option<&str>) -> io::Result<Review> {
        let (server, link) = PageServer::open(page::document(lang, "session", session.into()))?;
        Ok(Review {
            server,
            desk: Desk::new(environment.clone(), lang),
            link,
            doorway: None,
        })
    }

    pub fn open_browser(&mut self, environment: &Environment) -> io::Result<()> {
        disk::create_private_folders(&environment.doorway())?;
        let mut file = tempfile::Builder::new()
            .prefix("review-")
            .suffix(".html")
            .tempfile_in(environment.doorway())?;
        write!(
            file,
            r#"<!doctype html><meta http-equiv="refresh" content="0;url={}">"#,
            self.link
        )?;
        browse(self.doorway.insert(file).path())
    }

    /// Until the person closes it, their tab has gone, or `control` is cancelled.
    pub fn serve(mut self, control: &TaskControl) -> io::Result<()> {
        let mut heard = Instant::now();
        while heard.elapsed() < LONGEST_SILENCE && !control.is_cancelled() && !self.desk.is_closed {
            if let Some(mut asked) = self.server.next(LOOK_EVERY)? {
                heard = Instant::now();
                let answer = self.desk.answer(&asked.verb, asked.body.take());
                asked.answer(&answer);
            }
            self.doorway.take_if(|_| self.server.is_entered());
        }
        Ok(())
    }
}

/// For a host that cannot ask. The page then lasts as long as the server does. False if there is no browser for it.
pub fn offer(environment: &Environment, lang: Lang, session: &str) -> bool {
    let start = || {
        let mut review = Review::new(environment, lang, Some(session))?;
        review.open_browser(environment)?;
        std::thread::Builder::new().spawn(|| review.serve(&TaskControl::default()))
    };
    has_desktop(environment)
        && start()
            .inspect_err(|error| tracing::warn!(%error, "the review page did not open"))
            .is_ok()
}
