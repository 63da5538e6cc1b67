//! The skills, which are compiled into the program.

use include_dir::{Dir, include_dir};

pub static SKILLS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../skills");

/// The text of one `SKILL.md`.
#[derive(Clone, Copy)]
pub struct Skill(&'static str);

pub fn all() -> impl Iterator<Item = Skill> {
    SKILLS
        .dirs()
        .flat_map(Dir::files)
        .filter_map(|file| file.contents_utf8().map(Skill))
}

pub fn named(name: &str) -> Option<Skill> {
    all().find(|skill| skill.field("name") == name)
}

impl Skill {
    /// A field of its front matter.
    pub fn field(self, key: &str) -> &'static str {
        self.0
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
            .unwrap_or_default()
    }

    /// What follows its front matter.
    pub fn body(self) -> &'static str {
        self.0.splitn(3, "---").last().unwrap_or_default().trim()
    }
}
