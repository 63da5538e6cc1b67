//! A guard with the knowledge rules loaded.

use std::path::{Path, PathBuf};

use wasmtime::component::ResourceAny;

use super::{Assessment, FUEL_TO_CLASSIFY, Guard, Os, SealReason, all_bytes, bytes_of};
use crate::rules::{self, Knowledge};
use crate::{Context, Error, RuleFault, SpelledPath};

pub struct Classifier {
    pub(crate) guard: Guard,
    rules: ResourceAny,
    /// What a ground's index refers to.
    pub knowledge: Knowledge,
    /// Lists of installed software that could not be read.
    pub unreadable_sources: Vec<PathBuf>,
}

/// Places, each with the index of its rule.
type Places = Vec<(usize, PathBuf)>;

fn places_of(found: Vec<(u32, Vec<u8>)>) -> Places {
    found
        .into_iter()
        .map(|(rule, path)| (rule as usize, SpelledPath::from_bytes(path).0))
        .collect()
}

impl Guard {
    fn load(
        &mut self,
        rules: &[rules::Rule],
        os: Os,
        variables: &[(String, Vec<u8>)],
        launched: &[PathBuf],
    ) -> Result<ResourceAny, Error> {
        let decisive: Vec<_> = rules.iter().map(|rule| rule.for_guard(os)).collect();
        let loaded = self.call(FUEL_TO_CLASSIFY, |guest, store, policy| {
            guest
                .classifier()
                .call_load(store, policy, &decisive, variables, &all_bytes(launched))
        })?;
        loaded.map_err(|index| rules[index as usize].origin.error(RuleFault::Refused))
    }

    fn find(
        &mut self,
        rules: ResourceAny,
        templates: &[String],
    ) -> Result<Option<Vec<PathBuf>>, Error> {
        let found = self.call(FUEL_TO_CLASSIFY, |guest, store, _| {
            guest.classifier().call_find(store, rules, templates)
        })?;
        Ok(found.map(|paths| {
            paths
                .into_iter()
                .map(|path| SpelledPath::from_bytes(path).0)
                .collect()
        }))
    }
}

impl Classifier {
    /// With the person's own rules, and what is uninstalled at this moment.
    pub fn here(context: Context<'_>) -> Result<Classifier, Error> {
        let environment = context.environment;
        let mut machine = environment.machine(&environment.config()?);
        machine.sealed.extend(
            cleanup_disk::ancestor_programs()
                .iter()
                .map(|program| (bytes_of(program), SealReason::Agent)),
        );
        let mut guard = Guard::open(&machine, context.control.clone())?;
        guard.store.data_mut().ends_when_cancelled = true;
        let mut knowledge = context.shipped.with_own_rules(environment)?;
        let variables = knowledge.variables(environment);
        knowledge.drop_rules_not_in_force(environment, &variables);
        let variables: Vec<_> = variables
            .into_iter()
            .map(|(name, value)| (name, bytes_of(&value)))
            .collect();
        let inventory = rules::inventory(environment);
        let no_rules = guard.load(&[], Os::REAL, &variables, &[])?;
        for suspect in knowledge.suspects(&inventory, Os::REAL, &environment.folders.home) {
            let found = guard.find(no_rules, &suspect.places())?.unwrap_or_default();
            knowledge.convict(suspect, &found, &inventory, context.control);
        }
        Ok(Classifier {
            unreadable_sources: inventory.unreadable,
            ..Classifier::of(guard, knowledge, Os::REAL, &variables, &inventory.launched)?
        })
    }

    pub(crate) fn of(
        mut guard: Guard,
        knowledge: Knowledge,
        os: Os,
        variables: &[(String, Vec<u8>)],
        launched: &[PathBuf],
    ) -> Result<Classifier, Error> {
        let rules = guard.load(&knowledge.rules, os, variables, launched)?;
        Ok(Classifier {
            guard,
            rules,
            knowledge,
            unreadable_sources: Vec::new(),
        })
    }

    /// Each place that exists.
    pub(crate) fn places(&mut self) -> Result<Places, Error> {
        self.guard
            .call(FUEL_TO_CLASSIFY, |guest, store, _| {
                guest.classifier().call_places(store, self.rules)
            })
            .map(places_of)
    }

    /// What lies under `top` and is known by its structure, and whether the search saw everything.
    pub(crate) fn built_under(
        &mut self,
        top: &Path,
        except: &[PathBuf],
    ) -> Result<(Places, bool), Error> {
        let (top, except) = (bytes_of(top), all_bytes(except));
        let (found, is_complete) = self.guard.call(FUEL_TO_CLASSIFY, |guest, store, _| {
            guest
                .classifier()
                .call_built_under(store, self.rules, &top, &except)
        })?;
        Ok((places_of(found), is_complete))
    }

    /// What exists of places that belong to no rule. `None` when a template is not valid.
    pub(crate) fn find(&mut self, templates: &[String]) -> Result<Option<Vec<PathBuf>>, Error> {
        self.guard.find(self.rules, templates)
    }

    /// Whether `file` can be the copy that stays.
    pub(crate) fn will_last(&mut self, file: &Path) -> Result<bool, Error> {
        let file = bytes_of(file);
        self.guard.call(FUEL_TO_CLASSIFY, |guest, store, _| {
            guest.classifier().call_will_last(store, self.rules, &file)
        })
    }

    /// Whether `file` is, or belongs to, an installed program.
    pub(crate) fn is_installed(&mut self, file: &Path) -> Result<bool, Error> {
        let file = bytes_of(file);
        self.guard.call(FUEL_TO_CLASSIFY, |guest, store, _| {
            guest
                .classifier()
                .call_is_installed(store, self.rules, &file)
        })
    }

    pub(crate) fn classify(&mut self, path: &Path) -> Result<Assessment, Error> {
        self.guard.call(FUEL_TO_CLASSIFY, |guest, store, _| {
            guest.call_classify(store, self.rules, &bytes_of(path))
        })
    }

    pub(crate) fn divide(
        &mut self,
        path: &Path,
        except: &[PathBuf],
    ) -> Result<Vec<Assessment>, Error> {
        let (path, except) = (bytes_of(path), all_bytes(except));
        self.guard.call(FUEL_TO_CLASSIFY, |guest, store, _| {
            guest.call_divide(store, self.rules, &path, &except)
        })
    }
}
