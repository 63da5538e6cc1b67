//! The skills, which are compiled into the program.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

pub static SKILLS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../skills");

/// One `SKILL.md`.
#[derive(Clone, Copy)]
pub struct Skill(&'static File<'static>);

pub fn all() -> impl Iterator<Item = Skill> {
    SKILLS.dirs().flat_map(Dir::files).map(Skill)
}

pub fn named(name: &str) -> Option<Skill> {
    all().find(|skill| skill.field("name") == name)
}

impl Skill {
    /// Its path from a host's folder of skills, such as `cleanup/SKILL.md`.
    pub fn path(self) -> &'static Path {
        self.0.path()
    }

    pub fn text(self) -> &'static str {
        self.0.contents_utf8().unwrap_or_default()
    }

    /// A field of its front matter. It is empty if there is no such field.
    pub fn field(self, key: &str) -> &'static str {
        self.text()
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
            .unwrap_or_default()
    }

    /// The text that follows its front matter.
    pub fn body(self) -> &'static str {
        let after_front_matter = self.text().splitn(3, "---").last();
        after_front_matter.unwrap_or_default().trim()
    }
}
