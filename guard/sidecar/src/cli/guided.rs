//! The guided cleanup: the nine steps with no model.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use cleanup_engine::Error;
use cleanup_engine::discover::{Search, discover};
use cleanup_engine::manifest::{Manifest, estimate};
use cleanup_engine::plan::{Request, Wish, plan};
use cleanup_engine::rules::Focus;
use cleanup_engine::run::recover;
use dialoguer::{Input, MultiSelect};

use super::grammar::Common;
use super::progress::paused;
use super::terminal::asking;
use crate::tools::{Apply, Call, Reply, Tool, context_lines, manifest_reply, next_step};
use crate::words::{Lang, named, quoted, say, size};
use crate::{Exit, KNOWLEDGE};

pub fn run(call: &mut Call<'_>, common: &Common) -> Result<Reply, Error> {
    let lang = call.lang;
    call.environment.config()?;
    recover(call.context());
    let mut search = Search::default();
    if let Some(request) = &common.request {
        search.focus = Focus::understand(request, &KNOWLEDGE.with_own_rules(call.environment)?)?;
        search.older_than_days = search.focus.older_than_days;
        tell(common, &understood(&search.focus, lang));
    }
    if call.person.is_some() && console::Term::stderr().is_term() {
        if common.request.is_none() && !choose_topics(&mut search.focus, lang)? {
            return Ok(nothing(say!(lang, "guided-nothing-chosen")));
        }
        search.exclude = choose_kept(call, &mut search.focus)?;
    }

    let manifest = {
        let found = discover(call.context(), &search)?;
        let mut lines = context_lines(lang, &found);
        let left_out = found
            .items
            .iter()
            .filter(|item| !found.suggested.contains(&item.id));
        let apps: BTreeSet<String> = left_out
            .clone()
            .filter_map(|item| item.app.as_deref().map(quoted))
            .collect();
        let total = size(estimate(left_out));
        lines.extend(
            (!apps.is_empty())
                .then(|| say!(lang, "guided-more", size = total, apps = lang.list(apps))),
        );
        tell(common, &lines);
        if found.items.is_empty() {
            return Ok(nothing(say!(
                lang,
                "guided-nothing-found",
                places = found.examined.len()
            )));
        }
        let wishes = found.suggested_items().map(Wish::from).collect();
        let manifest = plan(
            call.context(),
            &Request {
                wishes,
                except: found.kept,
                ..Request::default()
            },
        )?;
        Manifest {
            refused: [manifest.refused, found.skipped, found.inaccessible].concat(),
            ..manifest
        }
    };
    let mut shown = Reply {
        exit: Exit::Done,
        ..manifest_reply(call, &manifest)
    };
    if call.person.is_none() || search.focus.is_only_looking {
        shown.lines.push(next_step(call, &manifest));
        return Ok(shown);
    }
    go_on(call, common, shown)
}

/// Shows a manifest, and applies it in this same process.
pub fn go_on(call: &mut Call<'_>, common: &Common, planned: Reply) -> Result<Reply, Error> {
    let Some(session) = planned
        .output
        .as_ref()
        .and_then(|output| output["session"].as_str())
        .filter(|_| planned.diagnostic.is_none())
    else {
        return Ok(planned);
    };
    tell(common, &planned.lines);
    Apply {
        session: session.into(),
    }
    .run(call)
}

/// With `--json`, stdout is for the result alone.
fn tell(common: &Common, lines: &[String]) {
    paused(|| match common.json {
        true => lines
            .iter()
            .for_each(|line| _ = writeln!(std::io::stderr(), "{line}")),
        // If the output is broken, printing the result says so.
        false => _ = super::print(lines),
    });
}

fn nothing(line: String) -> Reply {
    Reply::done(
        serde_json::json!({ "session": null, "items": [], "message": line }),
        vec![line],
    )
}

fn understood(focus: &Focus, lang: Lang) -> Vec<String> {
    let name = |id: &String| {
        let topic = KNOWLEDGE
            .topics
            .iter()
            .find(|topic| topic.id == *id)
            .map(|topic| &topic.name);
        topic
            .or(KNOWLEDGE.app(id).map(|app| &app.name))
            .map_or_else(|| quoted(id), |name| lang.pick(name).into())
    };
    let names = |ids: &[String], paths: &[String]| {
        lang.list(
            ids.iter()
                .map(name)
                .chain(paths.iter().map(|it| quoted(it))),
        )
    };
    let mut lines = match focus.wanted.is_empty() && focus.under.is_empty() {
        true => vec![say!(lang, "guided-everything")],
        false => vec![say!(
            lang,
            "guided-understood",
            topics = names(&focus.wanted, &focus.under)
        )],
    };
    lines.extend(
        focus
            .older_than_days
            .map(|days| say!(lang, "guided-older-than", days = days)),
    );
    let kept = names(&focus.unwanted, &focus.kept);
    lines.extend((!kept.is_empty()).then(|| say!(lang, "guided-leaving", topics = &kept)));
    lines
}

/// False when the person chose none.
fn choose_topics(focus: &mut Focus, lang: Lang) -> Result<bool, Error> {
    let topics = KNOWLEDGE
        .topics
        .iter()
        .map(|topic| (lang.pick(&topic.name), true));
    let prompt = MultiSelect::new()
        .with_prompt(say!(lang, "guided-topics"))
        .items_checked(topics);
    let chosen = asking(|| prompt.interact_opt())
        .map_err(|_| Error::Interrupted)?
        .unwrap_or_default();
    focus.wanted = chosen
        .iter()
        .map(|&index| KNOWLEDGE.topics[index].id.clone())
        .collect();
    Ok(!chosen.is_empty())
}

/// Returns the paths to keep. An app or a topic to keep goes into `focus`.
fn choose_kept(call: &Call<'_>, focus: &mut Focus) -> Result<Vec<PathBuf>, Error> {
    let (lang, mut kept) = (call.lang, Vec::new());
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
        let Focus {
            wanted, unwanted, ..
        } = Focus::understand(typed, &KNOWLEDGE).unwrap_or_default();
        let subjects = if typed.contains(std::path::is_separator) {
            Vec::new()
        } else {
            [wanted, unwanted].concat()
        };
        let note = match (cleanup_engine::disk::stat(&path), subjects.is_empty()) {
            (_, false) => say!(lang, "guided-leaving", topics = lang.list(subjects.clone())),
            (Ok(_), true) => {
                kept.push(path.clone());
                say!(lang, "guided-leaving", topics = named(&path))
            }
            (Err(error), true) => lang.diagnostic(&Error::Read(path, error)).text(lang),
        };
        focus.unwanted.extend(subjects);
        _ = writeln!(std::io::stderr(), "{note}");
    }
}
