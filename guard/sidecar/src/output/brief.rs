//! A result as a compact text for a model.

use std::path::Path;

use cleanup_engine::shown;

/// The lines that a model reads in place of a result's JSON.
///
/// A brief that is too long is cut from its end, so what matters most is added first.
pub struct Brief {
    /// How a quoted path inside the home begins, and what is written for that.
    home: (String, String),
    pub lines: Vec<String>,
}

impl Brief {
    pub fn new(home: &Path) -> Brief {
        // Joining nothing adds a separator, so that `/home/anabel` is not taken for `/home/ana`.
        let opening = |folder: &Path| format!("`{}", shown(&folder.join("")));
        Brief {
            home: (opening(home), opening(Path::new("~"))),
            lines: Vec::new(),
        }
    }

    /// Adds lines, with `~` for the home in each quoted path. Empty lines are dropped.
    pub fn add(&mut self, lines: impl IntoIterator<Item = String>) {
        let (home, tilde) = &self.home;
        let lines = lines.into_iter().filter(|line| !line.is_empty());
        self.lines
            .extend(lines.map(|line| line.replace(home, tilde)));
    }

    /// Adds a heading and its rows, or nothing when there are no rows.
    pub fn add_section(&mut self, heading: String, rows: impl IntoIterator<Item = String>) {
        let mut rows = rows.into_iter().peekable();
        if rows.peek().is_some() {
            self.add([format!("# {heading}")]);
            self.add(rows);
        }
    }

    /// Adds lines as they are, since they may hold a command for the person to paste.
    pub fn add_hints(&mut self, hints: impl IntoIterator<Item = String>) {
        self.lines.extend(hints);
    }
}
