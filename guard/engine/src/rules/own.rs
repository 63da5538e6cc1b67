//! The person's own rules, in the state folder. No tool writes there.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::{Knowledge, OWN, Origin};
use crate::manifest::Tier;
use crate::{Environment, Error, RuleFault};

const LARGEST_FILE: u64 = 1 << 20;

impl Knowledge {
    pub fn with_own_rules(&self, environment: &Environment) -> Result<Knowledge, Error> {
        let (mut knowledge, folder) = (self.clone(), environment.state.join("rules"));
        let mut files: Vec<PathBuf> = match folder.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(knowledge),
            Err(error) => return Err(Error::Read(folder, error)),
        };
        // Notepad adds `.txt` unseen.
        let name_of = |path: &PathBuf| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
        };
        let stem_of = |path: &PathBuf| {
            Some(
                name_of(path)
                    .trim_end_matches(".txt")
                    .strip_suffix(".toml")?
                    .to_owned(),
            )
        };
        files.sort();
        for (path, stem) in files
            .iter()
            .filter_map(|path| Some((path, stem_of(path).filter(|it| !it.starts_with('.'))?)))
        {
            let at = |line| Origin {
                path: path.clone(),
                line,
            };
            if !path
                .metadata()
                .map_err(Error::reading(path))
                .map(|it| it.is_file() && it.len() <= LARGEST_FILE)?
            {
                return Err(at(1).error(RuleFault::TooLarge));
            }
            let bytes = std::fs::read(path).map_err(Error::reading(path))?;
            let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
            if let Some(line) = text
                .lines()
                .position(|line| is_garbled && line.contains('\u{fffd}'))
            {
                return Err(at(line + 1).error(RuleFault::Encoding));
            }
            let id = if knowledge.app(&stem).is_some() {
                format!("{OWN}-{stem}")
            } else {
                stem
            };
            knowledge.add(&id, path, &text, super::file::parse(path, &text)?)?;
        }

        // Under a root a place starts beneath it, and the person may have written it in full.
        let root = environment
            .bounds
            .root()
            .map(|root| format!("{}/", root.display()).replace(std::path::MAIN_SEPARATOR, "/"));
        let beneath_root = |place: &String| {
            root.as_ref()
                .and_then(|it| place.strip_prefix(it))
                .map_or(place.clone(), |it| format!("/{it}"))
        };
        for rule in &mut knowledge.rules[self.rules.len()..] {
            (rule.tier, rule.generated) = (rule.tier.max(Tier::L2), false);
            rule.places = rule
                .places
                .map(|places| places.iter().map(beneath_root).collect());
        }
        Ok(knowledge)
    }
}
