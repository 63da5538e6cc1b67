//! A discovery as a compact text for a model.

use cleanup_engine::discover::{Discovery, VolumeBreakdown};
use cleanup_engine::model::{Item, estimate};
use cleanup_engine::rules::Focus;

use super::lines::{
    breakdown_heading, breakdown_shares, explained_lines, goal_line, projects_line, total_line,
};
use super::output::FILES_SHOWN;
use crate::output::Brief;
use crate::tools::Call;
use crate::tools::brief_rows::{grouped_rows, item_row, refusal_rows};
use crate::words::{Lang, named, say, size};

pub fn discovery_brief(
    call: &Call<'_>,
    focus: &Focus,
    found: &Discovery,
    hints: &[String],
) -> Option<Brief> {
    let lang = call.lang;
    call.brief(|brief| {
        if !focus.doubts.is_empty() {
            return brief.add_hints(hints.to_vec());
        }
        brief.add(lang.understood_lines(focus));
        brief.add(head_lines(call, found));
        add_items(brief, lang, found);
        brief.add_hints(hints.to_vec());
        add_context(brief, lang, found);
    })
}

fn head_lines(call: &Call<'_>, found: &Discovery) -> Vec<String> {
    let lang = call.lang;
    let mut lines = vec![total_line(lang, found)];
    if !found.inaccessible.is_empty() {
        lines.push(say!(lang, "walk-errors", count = found.inaccessible.len()));
    }
    if let Some(goal) = &found.goal {
        lines.push(goal_line(lang, goal, found.suggested.len()));
    }
    if let Some(id) = call.ids.of_discovery(found) {
        let count = found.suggested_items().count();
        let total = size(estimate(found.suggested_items()));
        lines.push(say!(
            lang,
            "brief-suggested",
            id = id,
            count = count,
            size = total
        ));
    }
    lines
}

fn add_items(brief: &mut Brief, lang: Lang, found: &Discovery) {
    let marked_row = |item: &Item| {
        let is_suggested = found.suggested.contains(&item.id);
        let mark = if is_suggested { '*' } else { '-' };
        format!("{mark} {}", item_row(lang, item))
    };
    let proposals = grouped_rows(lang, &found.items, marked_row);
    brief.add_section(say!(lang, "brief-items"), proposals);
    let own = grouped_rows(lang, &found.own, marked_row);
    brief.add_section(say!(lang, "discover-own"), own);

    for set in found.own.iter().filter(|set| set.reason.is_picked()) {
        brief.add_section(named(&set.path), lang.largest_files(set, FILES_SHOWN));
    }
}

fn add_context(brief: &mut Brief, lang: Lang, found: &Discovery) {
    if let Some(breakdown) = &found.breakdown {
        add_breakdown(brief, lang, breakdown);
    }
    let explained = found.explained.iter().map(|explained| {
        let [subject, remedy] = explained_lines(lang, explained);
        format!("{} | {}", subject.trim(), remedy.trim())
    });
    brief.add_section(say!(lang, "discover-explained"), explained);
    brief.add(projects_line(lang, found));

    let left_out = found.inaccessible.iter().chain(&found.skipped);
    brief.add_section(say!(lang, "left-out"), refusal_rows(lang, left_out));
    if found.has_unseen_processes {
        brief.add([say!(lang, "unseen-processes")]);
    }
}

fn add_breakdown(brief: &mut Brief, lang: Lang, breakdown: &VolumeBreakdown) {
    let heading = breakdown_heading(lang, breakdown);
    let shares = breakdown_shares(lang, breakdown).into_iter();
    let rows = shares.map(|(bytes, label)| format!("{} {label}", size(bytes)));
    brief.add_section(heading, rows);
    if breakdown.is_truncated {
        brief.add([say!(lang, "walk-truncated", limit = "timeoutMs")]);
    }
}
