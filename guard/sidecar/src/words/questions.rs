//! Words the questions, from the manifest alone, so that nothing which a model says is in them.

use std::path::Path;

use cleanup_engine::actions::count;
use cleanup_engine::audit::Session;
use cleanup_engine::model::{Disposition, Item, Prompt, Question, Tier};

use super::{Lang, own_command, say};

/// How many rows a list shows. The largest are named, and the rest are added up.
#[derive(Clone, Copy)]
struct Lengths {
    items_of_a_rule: usize,
    files_of_a_cache: usize,
    other_files: usize,
}

const USUAL: Lengths = Lengths {
    items_of_a_rule: 10,
    files_of_a_cache: 5,
    other_files: 20,
};
const UNABRIDGED: Lengths = Lengths {
    items_of_a_rule: usize::MAX,
    files_of_a_cache: usize::MAX,
    other_files: usize::MAX,
};

pub fn prompt(lang: Lang, question: &Question<'_>, session: &Session<'_>) -> Prompt {
    let lines_at = |lengths| {
        Wording {
            lang,
            question,
            lengths,
        }
        .lines()
    };
    let mut lines = lines_at(USUAL);
    let all_lines = lines_at(UNABRIDGED);
    let is_abridged = lines != all_lines;

    // The way to see the rest goes just before the question itself, which stays the last line.
    if is_abridged && !session.is_only_in_memory() {
        let arguments = ["report", &session.name, "--files"].map(Path::new);
        let command = own_command(session.environment, &arguments);
        let see_all = say!(lang, "ask-see-all", command = command);
        lines.insert(lines.len() - 1, see_all);
    }
    Prompt {
        text: lines.join("\n"),
        unabridged: is_abridged.then(|| all_lines.join("\n")),
        is_irreversible: question.is_irreversible(),
    }
}

struct Wording<'a> {
    lang: Lang,
    question: &'a Question<'a>,
    lengths: Lengths,
}

impl Wording<'_> {
    /// Returns the heading, then the items, and last the question itself.
    fn lines(&self) -> Vec<String> {
        let items = self.question.items();
        let is_all_trash = items
            .iter()
            .all(|item| item.disposition == Disposition::Trash);
        let removal = if is_all_trash {
            "ask-trash"
        } else {
            "ask-remove"
        };
        let (opening, closing) = match self.question {
            Question::OverLimits(_) => ("ask-over-limits", "ask-go-on"),
            Question::Regenerating(_) => ("ask-regenerating", removal),
            Question::WithConsequence(_) => ("ask-consequence", removal),
            Question::OwnData(_) => ("ask-own-data", removal),
            Question::Permanent(_) => ("ask-permanent", "ask-delete"),
            Question::FreeNow(_) => ("ask-free-now", "ask-delete"),
            Question::Purge(_) => ("ask-purge", "ask-delete"),
            Question::Restore(_) => ("ask-restore", "ask-put-back"),
        };
        let total = self.lang.size_of(items.iter().copied());
        let mut lines = vec![say!(self.lang, opening, count = count(items), size = total)];
        for group in by_rule(items) {
            lines.extend(self.rule_lines(&group));
        }
        lines.push(say!(self.lang, closing));
        lines
    }

    fn rule_lines(&self, items: &[&Item]) -> Vec<String> {
        let lang = self.lang;
        let description = lang.description(items[0]);
        let tier = format!("{:?}", items[0].tier);
        let size = lang.size_of(items.iter().copied());
        let what = description.what;
        let mut lines = vec![say!(
            lang,
            "ask-group",
            tier = tier,
            what = what,
            size = size
        )];
        if let Question::OverLimits(_) = self.question {
            return lines;
        }

        lines.extend(self.list_of(items));
        if let Question::OwnData(_) | Question::WithConsequence(_) = self.question {
            lines.push(format!("  {}", description.why));
        }
        if !matches!(self.question, Question::Restore(_)) {
            let loss = say!(lang, "you-lose", loss = description.loss);
            lines.push(format!("  {loss}"));
        }
        lines
    }

    fn list_of(&self, items: &[&Item]) -> Vec<String> {
        // What cannot be undone cannot be looked for in a trash afterwards, so all of it is named.
        let most = if items[0].can_be_undone() {
            self.lengths.items_of_a_rule
        } else {
            usize::MAX
        };
        let (shown, rest) = items.split_at(most.min(items.len()));
        let mut lines: Vec<String> = shown
            .iter()
            .flat_map(|item| self.item_lines(item))
            .collect();
        if !rest.is_empty() {
            let count = rest.len();
            let size = self.lang.size_of(rest.iter().copied());
            let more = say!(self.lang, "and-more-of-size", count = count, size = size);
            lines.push(format!("  {more}"));
        }
        lines
    }

    fn item_lines(&self, item: &Item) -> Vec<String> {
        let lang = self.lang;
        let most_files = if item.tier == Tier::L1 {
            self.lengths.files_of_a_cache
        } else {
            self.lengths.other_files
        };
        let mut details = lang.particulars(item);
        details.extend(lang.largest_files(item, most_files));
        if self.is_first_about_its_items() {
            for caution in lang.cautions(item) {
                details.push(format!("! {caution}"));
            }
        }

        let subject = lang.subject(item);
        let mut lines = vec![format!("  {subject}  {}", lang.item_size(item))];
        lines.extend(details.iter().map(|detail| format!("    {detail}")));
        lines
    }

    /// The cautions are given once, in the question about an item's tier.
    fn is_first_about_its_items(&self) -> bool {
        matches!(
            self.question,
            Question::Regenerating(_) | Question::WithConsequence(_) | Question::OwnData(_)
        )
    }
}

/// Groups the items by rule, in the order in which each rule first appears.
fn by_rule<'a>(items: &[&'a Item]) -> Vec<Vec<&'a Item>> {
    let mut groups: Vec<Vec<&Item>> = Vec::new();
    for &item in items {
        match groups
            .iter_mut()
            .find(|group| group[0].rule() == item.rule())
        {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}
