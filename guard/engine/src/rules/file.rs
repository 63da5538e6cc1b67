//! One file of `knowledge/apps/`, or of the person's own rules, as it is written. `docs/rules.md` describes it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::{
    After, App, Built, BySystem, Condition, Examples, Files, Knowledge, NamedBy, Origin, Remedy,
    Residue, Rule, Setting, Text,
};
use crate::manifest::Tier;
use crate::{Error, RuleFault};

const STARTS: [&str; 11] = [
    "",
    "~",
    "{cache}",
    "{config}",
    "{data}",
    "{state}",
    "{local}",
    "{roaming}",
    "{documents}",
    "{downloads}",
    "{temp}",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AppFile {
    name: Option<Text>,
    topic: Option<Spanned<String>>,
    #[serde(default)]
    keywords: Vec<String>,
    #[serde(default)]
    programs: Vec<String>,
    #[serde(default)]
    rule: Vec<Spanned<Draft>>,
    #[serde(default)]
    setting: Vec<Setting>,
    #[serde(default)]
    remedy: Vec<Remedy>,
    residue: Option<Residue>,
}

/// A rule, or the kind that supplies what a rule leaves out.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Draft {
    id: Option<String>,
    like: Option<String>,
    tier: Option<Tier>,
    places: BySystem<Vec<String>>,
    children: Vec<String>,
    files: Option<Files>,
    built: Option<Built>,
    min_idle_days: Option<u32>,
    superseded: Option<bool>,
    default_named_in: Vec<String>,
    local_markers: Vec<String>,
    when: Option<Condition>,
    generated: Option<bool>,
    units: Option<Vec<String>>,
    programs: Option<Vec<String>>,
    after: Option<After>,
    named_by: Option<NamedBy>,
    what: Option<Text>,
    why: Option<Text>,
    loss: Option<Text>,
    source: Option<String>,
    examples: BySystem<Option<Examples>>,
}

pub(super) type Kinds = BTreeMap<String, Draft>;

fn line_at(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count()
        + 1
}

pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let origin = Origin {
            path: path.to_owned(),
            line: line_at(text, error.span().map_or(0, |span| span.start)),
        };
        origin.error(RuleFault::Syntax(error.message().into()))
    })
}

impl Knowledge {
    /// Adds the app `id`, whose `file` was parsed from `text`.
    pub(super) fn add(
        &mut self,
        id: &str,
        path: &Path,
        text: &str,
        file: AppFile,
    ) -> Result<(), Error> {
        let at = |offset| Origin {
            path: path.to_owned(),
            line: line_at(text, offset),
        };
        if let Some(unknown) = file
            .topic
            .as_ref()
            .filter(|it| self.topics.iter().all(|known| known.id != **it.get_ref()))
        {
            return Err(
                at(unknown.span().start).error(RuleFault::Unknown(unknown.get_ref().clone()))
            );
        }
        let app = App {
            id: id.into(),
            name: file.name.unwrap_or_else(|| Text::same(id)),
            topic: file.topic.map_or(super::OWN.into(), Spanned::into_inner),
            keywords: file.keywords.iter().map(|it| it.to_lowercase()).collect(),
            programs: file.programs,
            settings: file.setting,
            remedies: file.remedy,
            residue: file.residue,
        };
        for (number, draft) in file.rule.into_iter().enumerate() {
            let origin = at(draft.span().start);
            let rule = self.finish(draft.into_inner(), &app, number, origin.clone());
            self.rules.push(rule.map_err(|fault| origin.error(fault))?);
        }
        self.apps.push(app);
        Ok(())
    }

    fn finish(
        &self,
        draft: Draft,
        app: &App,
        number: usize,
        origin: Origin,
    ) -> Result<Rule, RuleFault> {
        let kind = match draft.like {
            Some(name) => self
                .kinds
                .get(&name)
                .cloned()
                .ok_or(RuleFault::Unknown(name))?,
            None => Draft::default(),
        };
        let id = draft
            .id
            .unwrap_or_else(|| format!("{}.{}", app.id, number + 1));
        if self.rule(&id).is_some() || crate::sandbox::GROUND_CODES.contains(&id.as_str()) {
            return Err(RuleFault::Repeated(id));
        }
        let children = [draft.children, kind.children].concat();
        let places = draft.places.map(|places| {
            places
                .iter()
                .flat_map(|place| beneath(place, &children))
                .collect::<Vec<_>>()
        });
        if let Some(bad) = places
            .iter()
            .flatten()
            .find(|place| !has_known_start(place))
        {
            return Err(RuleFault::Place(bad.clone()));
        }
        if places.iter().all(Vec::is_empty) && draft.built.is_none() {
            return Err(RuleFault::Missing("places"));
        }
        let text = |own: Option<Text>, usual: Option<Text>, key| {
            own.or(usual)
                .map(|it| it.about(&app.name))
                .ok_or(RuleFault::Missing(key))
        };
        Ok(Rule {
            tier: draft
                .tier
                .or(kind.tier)
                .filter(|tier| *tier != Tier::L0)
                .ok_or(RuleFault::Missing("tier"))?,
            files: draft.files.or(kind.files),
            built: draft.built,
            min_idle_days: draft.min_idle_days.or(kind.min_idle_days).unwrap_or(0),
            superseded: draft.superseded.or(kind.superseded).unwrap_or(false),
            default_named_in: draft.default_named_in,
            local_markers: draft.local_markers,
            when: draft.when,
            generated: draft.generated.or(kind.generated).unwrap_or(false),
            units: draft.units.or(kind.units).unwrap_or_default(),
            programs: draft.programs.unwrap_or_else(|| app.programs.clone()),
            after: draft.after.or(kind.after),
            named_by: draft.named_by.or(kind.named_by),
            what: text(draft.what, kind.what, "what")?,
            why: text(draft.why, kind.why, "why")?,
            loss: text(draft.loss, kind.loss, "loss")?,
            source: draft.source,
            examples: draft.examples,
            app: app.id.clone(),
            proof: None,
            id,
            places,
            origin,
        })
    }
}

/// The other slash and a closing one are as good as none.
fn beneath(place: &str, children: &[String]) -> Vec<String> {
    let place = place.trim().replace('\\', "/");
    let place = place
        .strip_suffix('/')
        .filter(|rest| !rest.is_empty())
        .unwrap_or(&place);
    if children.is_empty() {
        vec![place.into()]
    } else {
        children.iter().map(|it| format!("{place}/{it}")).collect()
    }
}

fn has_known_start(place: &str) -> bool {
    let is_on_drive =
        matches!(place.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    !place.is_empty()
        && (place.starts_with('$')
            || is_on_drive
            || STARTS.contains(&place.split('/').next().unwrap_or_default()))
}
