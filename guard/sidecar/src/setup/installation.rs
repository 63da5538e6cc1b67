//! Writes a preset into a folder, and takes it out.
//!
//! Every file is read and checked before the first is changed.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cleanup_engine::disk::{create_private_folders, with_links_followed};
use cleanup_engine::{Environment, Error};
use serde_json::Value;

use super::merge::{self, Change, Clash};
use super::preset::Preset;
use super::receipt::Receipt;
use super::settings::{BYTE_ORDER_MARK, SettingsFile, unusable};
use crate::hosts::OWN_NAME;
use crate::output::to_json;
use crate::words::{Diagnostic, Lang, quoted, say};

/// One host's preset in one folder, whether or not it has been written yet.
pub struct Installation<'a> {
    pub environment: &'a Environment,
    pub lang: Lang,
    pub receipt: Receipt,
}

/// The new text of a file, before it is written.
pub struct FileDraft {
    pub path: PathBuf,
    text: String,
}

/// What taking a preset out will do.
#[derive(Default)]
struct UndoSteps {
    writes: Vec<FileDraft>,
    removals: Vec<PathBuf>,
    /// The files in which something of ours stays, because the person has changed it.
    kept: Vec<PathBuf>,
}

impl<'a> Installation<'a> {
    pub fn new(receipt: Receipt, environment: &'a Environment, lang: Lang) -> Installation<'a> {
        Installation {
            environment,
            lang,
            receipt,
        }
    }

    /// Drafts each file that differs from the preset. Only the receipt in memory changes.
    pub fn draft(&mut self) -> Result<Vec<FileDraft>, Diagnostic> {
        let Receipt { host, folder, .. } = &self.receipt;
        let preset = Preset::new(*host, folder, self.environment, self.lang)?;
        let mut drafts = Vec::new();
        for (place, ours) in preset.settings {
            drafts.extend(self.draft_settings(&place, &ours)?);
        }
        for (place, text) in preset.texts {
            drafts.extend(self.draft_text(&place, text)?);
        }
        Ok(drafts)
    }

    fn draft_settings(
        &mut self,
        place: &Path,
        ours: &Value,
    ) -> Result<Option<FileDraft>, Diagnostic> {
        let lang = self.lang;
        let path = self.path_of(place)?;
        let file = SettingsFile::read(self.receipt.host, &path, lang)?;

        // Settings that are already right are left alone, so that the hook keeps its position.
        // Codex remembers its trust by that position.
        let missing = merge_into(&mut file.value.clone(), ours, &path, lang)?;
        if missing.is_empty() && !file.has_byte_order_mark {
            return Ok(None);
        }
        let mut settings = file.value.clone();
        if !missing.is_empty() {
            let changes = self.receipt.changes.entry(place.into()).or_default();
            merge::revert(&mut settings, changes);
            changes.extend(merge_into(&mut settings, ours, &path, lang)?);
        }

        if file.has_byte_order_mark {
            self.receipt.marked.insert(place.into());
        }
        self.receipt.note_what_is_missing(place);
        let text = file.text_with(&settings, lang)?;
        Ok(Some(FileDraft { path, text }))
    }

    fn draft_text(&mut self, place: &Path, text: String) -> Result<Option<FileDraft>, Diagnostic> {
        let path = self.path_of(place)?;
        self.receipt.note_text(place, text.as_bytes());
        self.receipt.note_what_is_missing(place);
        match self.read_if_there(&path)? {
            Some(old) if old == text.as_bytes() => Ok(None),
            Some(old) if !self.receipt.has_written(place, &old) => {
                let cause = say!(self.lang, "settings-foreign");
                Err(unusable(&path, &cause, self.lang))
            }
            Some(_) | None => Ok(Some(FileDraft { path, text })),
        }
    }

    /// Writes the receipt, and then the drafts.
    pub fn install(&self, drafts: &[FileDraft]) -> Result<(), Diagnostic> {
        let folder = &self.receipt.folder;
        create_private_folders(folder).map_err(|error| self.not_written(folder, error))?;
        self.write(&FileDraft {
            path: self.receipt.path(self.environment),
            text: format!("{:#}\n", to_json(&self.receipt)),
        })?;
        for draft in drafts {
            self.write(draft)?;
        }
        Ok(())
    }

    /// Takes out what the receipt lists, and then the receipt. Returns the files in which something
    /// of ours stays, because the person has changed it.
    pub fn undo(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut steps = UndoSteps::default();
        for (place, changes) in &self.receipt.changes {
            self.plan_undoing_settings(place, changes, &mut steps)?;
        }
        for place in self.receipt.texts.keys() {
            self.plan_undoing_text(place, &mut steps)?;
        }

        for draft in &steps.writes {
            self.write(draft)?;
        }
        for path in steps.removals.iter().filter(|path| path.exists()) {
            self.remove(path)?;
        }
        self.remove_emptied_folders()?;
        self.remove(&self.receipt.path(self.environment))?;
        Ok(steps.kept)
    }

    fn plan_undoing_settings(
        &self,
        place: &Path,
        changes: &[Change],
        steps: &mut UndoSteps,
    ) -> Result<(), Diagnostic> {
        let path = self.path_of(place)?;
        let file = SettingsFile::read(self.receipt.host, &path, self.lang)?;
        let mut settings = file.value.clone();
        merge::revert(&mut settings, changes);
        if settings.to_string().contains(OWN_NAME) {
            steps.kept.push(path.clone());
        }

        let mut text = file.text_with(&settings, self.lang)?;
        if self.receipt.created.contains(place) && holds_nothing(&text) {
            steps.removals.push(path);
        } else if settings != file.value {
            if self.receipt.marked.contains(place) {
                text.insert_str(0, BYTE_ORDER_MARK);
            }
            steps.writes.push(FileDraft { path, text });
        }
        Ok(())
    }

    fn plan_undoing_text(&self, place: &Path, steps: &mut UndoSteps) -> Result<(), Diagnostic> {
        let path = self.path_of(place)?;
        match self.read_if_there(&path)? {
            Some(text) if self.receipt.has_written(place, &text) => steps.removals.push(path),
            Some(_) => steps.kept.push(path),
            None => {}
        }
        Ok(())
    }

    /// Removes the folders that `setup` made and that are now empty.
    fn remove_emptied_folders(&self) -> Result<(), Diagnostic> {
        // In this order a folder comes after all that it held.
        for place in self.receipt.created.iter().rev() {
            let path = self.receipt.folder.join(place);
            if is_empty_folder(&path) {
                self.remove(&path)?;
            }
        }
        Ok(())
    }

    /// The real path of a place in the folder. A link out of the folder is refused, since it may
    /// well lead to the person's everyday settings.
    fn path_of(&self, place: &Path) -> Result<PathBuf, Diagnostic> {
        let named = self.receipt.folder.join(place);
        let path = with_links_followed(&named);
        let stays_inside = path.starts_with(&*self.receipt.folder)
            && self.environment.bounds.contains(&path)
            && !path.is_symlink();
        if !stays_inside {
            let cause = say!(self.lang, "settings-linked");
            return Err(unusable(&named, &cause, self.lang));
        }
        Ok(path)
    }

    fn read_if_there(&self, path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
        match std::fs::read(path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.lang.diagnostic(&Error::Read(path.into(), error))),
        }
    }

    fn write(&self, draft: &FileDraft) -> Result<(), Diagnostic> {
        replace_file(&draft.path, &draft.text).map_err(|error| self.not_written(&draft.path, error))
    }

    fn remove(&self, path: &Path) -> Result<(), Diagnostic> {
        let located = self.environment.bounds.locate(path);
        located
            .and_then(|located| located.remove())
            .map_err(|error| self.not_written(path, error))
    }

    fn not_written(&self, path: &Path, error: io::Error) -> Diagnostic {
        self.lang.diagnostic(&Error::writing(path)(error))
    }
}

/// Adds `ours` to the `settings` of the file at `path`, and returns the changes.
fn merge_into(
    settings: &mut Value,
    ours: &Value,
    path: &Path,
    lang: Lang,
) -> Result<Vec<Change>, Diagnostic> {
    merge::apply(settings, ours).map_err(|Clash { at }| {
        let cause = say!(lang, "settings-clash", key = quoted(&merge::dotted(&at)));
        unusable(path, &cause, lang)
    })
}

/// Whether the text of a settings file has neither a setting nor a comment.
fn holds_nothing(text: &str) -> bool {
    text.chars()
        .all(|character| character.is_whitespace() || "{}".contains(character))
}

fn is_empty_folder(path: &Path) -> bool {
    !path.is_symlink()
        && path
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none())
}

/// Replaces a file in one step, so that a full disk cannot leave half of someone's settings.
fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_private_folders(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}
