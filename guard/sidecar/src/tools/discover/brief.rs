//! A discovery as a compact text for a model.

use cleanup_engine::discover::{Discovery, VolumeBreakdown};
use cleanup_engine::model::estimate;

use super::lines::{breakdown_shares, explained_lines, goal_line, projects_line, total_line};
use crate::output::Brief;
use crate::tools::Call;
use crate::tools::brief_rows::{grouped_rows, item_row, refusal_rows};
use crate::words::{Lang, named, say, size};

/// `opening` comes before all else. It is the place for what was understood of the request.
pub fn discovery_brief(
    call: &Call<'_>,
    found: &Discovery,
    opening: Vec<String>,
    hints: &[String],
) -> Option<Brief> {
    let lang = call.lang;
    call.brief(|brief| {
        brief.add(opening);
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
    let proposals = grouped_rows(lang, &found.items, |item| {
        let is_suggested = found.suggested.contains(&item.id);
        let mark = if is_suggested { '*' } else { '-' };
        format!("{mark} {}", item_row(lang, item))
    });
    brief.add_section(say!(lang, "brief-items"), proposals);

    let own = grouped_rows(lang, &found.own, |item| {
        format!("- {}", item_row(lang, item))
    });
    brief.add_section(say!(lang, "discover-own"), own);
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
    let heading = say!(
        lang,
        "account-head",
        path = named(&breakdown.volume),
        used = size(breakdown.used_bytes),
        free = size(breakdown.free_bytes)
    );
    let shares = breakdown_shares(lang, breakdown).into_iter();
    let rows = shares.map(|(bytes, label)| format!("{} {label}", size(bytes)));
    brief.add_section(heading, rows);
    if breakdown.is_truncated {
        brief.add([say!(lang, "walk-truncated", limit = "timeoutMs")]);
    }
}
