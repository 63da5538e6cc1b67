//! The guided cleanup: the nine steps at a terminal, with no model.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cleanup_engine::discover::{Discovery, Search, discover};
use cleanup_engine::model::{Item, Manifest, estimate};
use cleanup_engine::plan::plan_suggested;
use cleanup_engine::rules::Focus;
use cleanup_engine::run::recover;
use cleanup_engine::{Error, disk};
use dialoguer::{Input, MultiSelect};
use serde::Serialize;

use super::grammar::GlobalArguments;
use super::print::{print_diagnostic, to_stderr, to_stdout};
use super::progress::paused;
use super::terminal::asking;
use crate::output::{ItemJson, ManifestOutput, Reply};
use crate::tools::{ApplyArguments, Call, Tool, context_lines, how_to_apply, manifest_reply};
use crate::words::{Lang, named, quoted, say, size};
use crate::{Exit, KNOWLEDGE};

/// The result when it never came to a manifest. `session` is null, and `items` is empty.
#[derive(Serialize)]
struct NothingToCleanOutput {
    session: Option<String>,
    items: Vec<ItemJson>,
    message: String,
}

pub fn run(call: &mut Call<'_>, global: &GlobalArguments) -> Result<Reply, Error> {
    let lang = call.lang;
    // A broken configuration is reported before the person is asked anything.
    call.environment.config()?;
    recover(call.environment, &call.lang);

    let Some(search) = choose_search(call, global)? else {
        return Ok(nothing_to_clean(say!(lang, "guided-nothing-chosen")));
    };

    let found = discover(call.context(), &search)?;
    let mut lines = context_lines(lang, &found);
    lines.extend(not_suggested_line(lang, &found));
    tell(global, &lines);
    if found.items.is_empty() {
        let message = say!(lang, "guided-nothing-found", places = found.examined.len());
        return Ok(nothing_to_clean(message));
    }

    let manifest = planned_with_refusals(call, found)?;
    let mut planned = manifest_reply(call, &manifest);
    planned.exit = Exit::Done;
    if call.person.is_none() || search.focus.is_only_looking {
        planned.lines.push(how_to_apply(call, &manifest));
        return Ok(planned.serialized());
    }
    show_and_apply(call, global, planned)
}

/// Shows a manifest, and applies it in this same process. An empty one is returned as it is.
pub fn show_and_apply(
    call: &mut Call<'_>,
    global: &GlobalArguments,
    planned: Reply<ManifestOutput>,
) -> Result<Reply, Error> {
    let manifest = planned.output.as_ref();
    let Some(session) = manifest.and_then(ManifestOutput::session_to_apply) else {
        return Ok(planned.serialized());
    };
    tell(global, &planned.lines);
    let applied = ApplyArguments { session }.run(call)?;
    Ok(applied.serialized())
}

/// Works out what to look for, from the request and from the person's answers. It returns `None`
/// if they chose no topic.
fn choose_search(call: &Call<'_>, global: &GlobalArguments) -> Result<Option<Search>, Error> {
    let mut search = Search::default();
    if let Some(request) = &global.request {
        let knowledge = KNOWLEDGE.with_own_rules(call.environment)?;
        search.focus = Focus::understand(request, &knowledge)?;
        tell(global, &understood_lines(&search.focus, call.lang));
    }

    let can_ask = call.person.is_some() && console::Term::stderr().is_term();
    if !can_ask {
        return Ok(Some(search));
    }
    if global.request.is_none() {
        search.focus.wanted = choose_topics(call.lang)?;
        if search.focus.wanted.is_empty() {
            return Ok(None);
        }
    }
    search.exclude = choose_kept(call, &mut search.focus)?;
    Ok(Some(search))
}

/// Plans the suggested items. What the discovery left out is listed among the refusals.
fn planned_with_refusals(call: &Call<'_>, found: Discovery) -> Result<Manifest, Error> {
    let mut manifest = plan_suggested(call.context(), &call.lang, &found)?;
    manifest.refused.extend(found.skipped);
    manifest.refused.extend(found.inaccessible);
    Ok(manifest)
}

/// Names the apps that have more to clean than was suggested.
fn not_suggested_line(lang: Lang, found: &Discovery) -> Option<String> {
    let items: Vec<&Item> = found
        .items
        .iter()
        .filter(|item| !found.suggested.contains(&item.id))
        .collect();
    let apps: BTreeSet<String> = items
        .iter()
        .filter_map(|item| item.details.app.as_deref().map(quoted))
        .collect();
    if apps.is_empty() {
        return None;
    }
    let total = size(estimate(items));
    Some(say!(
        lang,
        "guided-more",
        size = total,
        apps = lang.list(apps)
    ))
}

/// Prints lines on the way to the result. With `--json`, stdout is for the result alone.
fn tell(global: &GlobalArguments, lines: &[String]) {
    paused(|| {
        if global.json {
            to_stderr(lines);
        } else {
            // If stdout is broken, printing the result says so.
            _ = to_stdout(lines);
        }
    });
}

fn nothing_to_clean(message: String) -> Reply {
    let lines = vec![message.clone()];
    let output = NothingToCleanOutput {
        session: None,
        items: Vec::new(),
        message,
    };
    Reply::done(output, lines).serialized()
}

/// Repeats what was understood of the request, so that the person can spot a misreading.
fn understood_lines(focus: &Focus, lang: Lang) -> Vec<String> {
    let mut lines = Vec::new();
    if focus.wanted.is_empty() && focus.under.is_empty() {
        lines.push(say!(lang, "guided-everything"));
    } else {
        let wanted = subject_list(&focus.wanted, &focus.under, lang);
        lines.push(say!(lang, "guided-understood", topics = wanted));
    }
    if let Some(days) = focus.older_than_days {
        lines.push(say!(lang, "guided-older-than", days = days));
    }
    let kept = subject_list(&focus.unwanted, &focus.kept, lang);
    if !kept.is_empty() {
        lines.push(say!(lang, "guided-leaving", topics = kept));
    }
    lines
}

/// Lists topics and apps by their names, followed by `paths`.
fn subject_list(ids: &[String], paths: &[String], lang: Lang) -> String {
    let names = ids.iter().map(|id| subject_name(id, lang));
    lang.list(names.chain(paths.iter().map(|path| quoted(path))))
}

fn subject_name(id: &str, lang: Lang) -> String {
    if let Some(topic) = KNOWLEDGE.topics.iter().find(|topic| topic.id == id) {
        lang.pick(&topic.name).into()
    } else if let Some(app) = KNOWLEDGE.app(id) {
        lang.pick(&app.name).into()
    } else {
        quoted(id)
    }
}

/// Asks which topics to clean, and returns their ids.
fn choose_topics(lang: Lang) -> Result<Vec<String>, Error> {
    let topics = &KNOWLEDGE.topics;
    let all_ticked = topics.iter().map(|topic| (lang.pick(&topic.name), true));
    let prompt = MultiSelect::new()
        .with_prompt(say!(lang, "guided-topics"))
        .items_checked(all_ticked);

    let chosen = asking(|| prompt.interact_opt()).map_err(|_| Error::Interrupted)?;
    let indices = chosen.unwrap_or_default().into_iter();
    Ok(indices.map(|index| topics[index].id.clone()).collect())
}

/// Asks what to keep until the person enters an empty line, and returns the paths that they named.
/// An app or a topic that they name goes into `focus`.
fn choose_kept(call: &Call<'_>, focus: &mut Focus) -> Result<Vec<PathBuf>, Error> {
    let lang = call.lang;
    let mut kept = Vec::new();
    loop {
        let prompt = Input::<String>::new()
            .with_prompt(say!(lang, "guided-keep"))
            .allow_empty(true);
        let typed = asking(|| prompt.interact_text()).map_err(|_| Error::Interrupted)?;
        // A path that is dragged into a terminal arrives in quotes.
        let typed = typed.trim().trim_matches(['\'', '"']);
        if typed.is_empty() {
            return Ok(kept);
        }

        let path = call.environment.absolute(Path::new(typed))?;
        let subjects = subjects_in(typed);
        if !subjects.is_empty() {
            let topics = lang.list(subjects.clone());
            to_stderr(&[say!(lang, "guided-leaving", topics = topics)]);
            focus.unwanted.extend(subjects);
        } else if let Err(error) = disk::stat(&path) {
            print_diagnostic(&lang.diagnostic(&Error::Read(path, error)), lang);
        } else {
            to_stderr(&[say!(lang, "guided-leaving", topics = named(&path))]);
            kept.push(path);
        }
    }
}

/// The ids of the apps and topics that `typed` names. Text with a separator is taken as a path.
fn subjects_in(typed: &str) -> Vec<String> {
    if typed.contains(std::path::is_separator) {
        return Vec::new();
    }
    let focus = Focus::understand(typed, &KNOWLEDGE).unwrap_or_default();
    [focus.wanted, focus.unwanted].concat()
}
