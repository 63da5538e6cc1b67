//! Writes a preset into a folder, and takes it out. Every file is read and checked before the first is changed.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cleanup_engine::disk::{create_private_folders, with_links_followed};
use cleanup_engine::{Environment, Error, SpelledPath};
use serde_json::{Value, json};

use super::document::{BYTE_ORDER_MARK, Document, unusable};
use super::merge::{self, Clash};
use super::preset::Preset;
use super::receipt::{Receipt, hash};
use crate::host::OWN_NAME;
use crate::words::{Diagnostic, Lang, quoted, say};

pub struct Folder<'a> {
    pub environment: &'a Environment,
    pub lang: Lang,
    pub receipt: Receipt,
}

impl Folder<'_> {
    /// The files that differ from the preset, with their new texts. Only the receipt in memory changes.
    pub fn draft(&mut self) -> Result<Vec<(PathBuf, String)>, Diagnostic> {
        let Preset { settings, texts } = Preset::new(
            self.receipt.host,
            &self.receipt.folder,
            self.environment,
            self.lang,
        )?;
        let mut writes = Vec::new();
        for (place, ours) in settings {
            writes.extend(self.draft_settings(place.as_ref(), &ours)?);
        }
        for (place, text) in texts {
            writes.extend(self.draft_text(&place, text)?);
        }
        Ok(writes)
    }

    fn draft_settings(
        &mut self,
        place: &Path,
        ours: &Value,
    ) -> Result<Option<(PathBuf, String)>, Diagnostic> {
        let (path, lang) = (self.path_of(place)?, self.lang);
        let document = Document::read(self.receipt.host, &path, lang)?;
        let clash = |Clash(at)| {
            unusable(
                &path,
                &say!(lang, "settings-clash", key = quoted(&merge::dotted(&at))),
                lang,
            )
        };
        let mut value = document.value.clone();
        // A hook that is right keeps its position, by which Codex remembers its trust.
        if !merge::apply(&mut value.clone(), ours)
            .map_err(clash)?
            .is_empty()
        {
            let changes = self.receipt.changes.entry(place.into()).or_default();
            merge::revert(&mut value, changes);
            changes.extend(merge::apply(&mut value, ours).map_err(clash)?);
        } else if !document.has_mark {
            return Ok(None);
        }
        self.receipt
            .marked
            .extend(document.has_mark.then(|| place.into()));
        self.note_what_is_missing(place);
        Ok(Some((path, document.holding(&value, lang)?)))
    }

    fn draft_text(
        &mut self,
        place: &Path,
        text: String,
    ) -> Result<Option<(PathBuf, String)>, Diagnostic> {
        let path = self.path_of(place)?;
        self.receipt
            .texts
            .entry(place.into())
            .or_default()
            .insert(hash(text.as_bytes()));
        self.note_what_is_missing(place);
        match self.contents(&path)? {
            Some(old) if old == text.as_bytes() => Ok(None),
            Some(old) if !self.receipt.has_written(place, &old) => Err(unusable(
                &path,
                &say!(self.lang, "settings-foreign"),
                self.lang,
            )),
            Some(_) | None => Ok(Some((path, text))),
        }
    }

    fn note_what_is_missing(&mut self, place: &Path) {
        let Receipt {
            folder, created, ..
        } = &mut self.receipt;
        created.extend(
            place
                .ancestors()
                .filter(|place| !folder.join(place).exists())
                .map(Into::into),
        );
    }

    pub fn install(&self, writes: &[(PathBuf, String)]) -> Result<(), Diagnostic> {
        let folder = &self.receipt.folder;
        self.attempt(folder, create_private_folders(folder))?;
        self.write(
            &self.receipt.path(self.environment),
            &format!("{:#}\n", json!(self.receipt)),
        )?;
        writes
            .iter()
            .try_for_each(|(path, text)| self.write(path, text))
    }

    /// Returns the files in which something of ours stays, because the person has changed it.
    pub fn undo(&self) -> Result<Vec<SpelledPath>, Diagnostic> {
        let (receipt, mut writes, mut removals, mut kept) =
            (&self.receipt, Vec::new(), Vec::new(), Vec::new());
        for (place, changes) in &receipt.changes {
            let path = self.path_of(place)?;
            let document = Document::read(receipt.host, &path, self.lang)?;
            let mut value = document.value.clone();
            merge::revert(&mut value, changes);
            kept.extend(
                value
                    .to_string()
                    .contains(OWN_NAME)
                    .then(|| SpelledPath(path.clone())),
            );
            let text = document.holding(&value, self.lang)?;
            if receipt.created.contains(place)
                && text
                    .chars()
                    .all(|it| it.is_whitespace() || "{}".contains(it))
            {
                removals.push(path);
            } else if value != document.value {
                let mark = if receipt.marked.contains(place) {
                    BYTE_ORDER_MARK
                } else {
                    ""
                };
                writes.push((path, format!("{mark}{text}")));
            }
        }
        for place in receipt.texts.keys() {
            let path = self.path_of(place)?;
            match self.contents(&path)? {
                Some(text) if receipt.has_written(place, &text) => removals.push(path),
                Some(_) => kept.push(SpelledPath(path)),
                None => {}
            }
        }

        writes
            .iter()
            .try_for_each(|(path, text)| self.write(path, text))?;
        removals
            .iter()
            .filter(|path| path.exists())
            .try_for_each(|path| self.remove(path))?;
        // In this order a folder comes after all that it held.
        for path in receipt
            .created
            .iter()
            .rev()
            .map(|place| receipt.folder.join(place))
        {
            if !path.is_symlink()
                && path
                    .read_dir()
                    .is_ok_and(|mut names| names.next().is_none())
            {
                self.remove(&path)?;
            }
        }
        self.remove(&receipt.path(self.environment)).map(|()| kept)
    }

    /// A link out of the folder may well lead to the person's everyday settings.
    fn path_of(&self, place: &Path) -> Result<PathBuf, Diagnostic> {
        let named = self.receipt.folder.join(place);
        let path = with_links_followed(&named);
        if path.starts_with(&*self.receipt.folder)
            && self.environment.bounds.contains(&path)
            && !path.is_symlink()
        {
            return Ok(path);
        }
        Err(unusable(
            &named,
            &say!(self.lang, "settings-linked"),
            self.lang,
        ))
    }

    fn contents(&self, path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
        match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            other => other
                .map(Some)
                .map_err(|error| self.lang.diagnostic(&Error::Read(path.into(), error))),
        }
    }

    fn write(&self, path: &Path, text: &str) -> Result<(), Diagnostic> {
        self.attempt(path, replace(path, text))
    }

    fn remove(&self, path: &Path) -> Result<(), Diagnostic> {
        self.attempt(
            path,
            self.environment
                .bounds
                .locate(path)
                .and_then(|located| located.remove()),
        )
    }

    fn attempt(&self, path: &Path, outcome: io::Result<()>) -> Result<(), Diagnostic> {
        outcome.map_err(|error| self.lang.diagnostic(&Error::writing(path)(error)))
    }
}

/// In one step, so that a full disk cannot leave half of someone's settings.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_private_folders(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    Ok(draft.persist(path).map(drop)?)
}
