//! The questions. They are worded from the manifest alone, so nothing that a model says is in them.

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
    let mut lines = Wording {
        lang,
        question,
        lengths: USUAL,
    }
    .lines();
    let all_lines = Wording {
        lang,
        question,
        lengths: UNABRIDGED,
    }
    .lines();
    let is_abridged = lines != all_lines;
    if is_abridged && !session.is_only_in_memory() {
        let command = own_command(
            session.environment,
            &["report".as_ref(), session.name.as_ref(), "--files".as_ref()],
        );
        lines.insert(
            lines.len() - 1,
            say!(lang, "ask-see-all", command = command),
        );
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
    /// The heading, what it is about, and last the question itself.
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
        lines.extend(
            by_rule(items)
                .iter()
                .flat_map(|group| self.rule_lines(group)),
        );
        lines.push(say!(self.lang, closing));
        lines
    }

    fn rule_lines(&self, items: &[&Item]) -> Vec<String> {
        let lang = self.lang;
        let description = lang.description(items[0]);
        let tier = format!("{:?}", items[0].tier);
        let total = lang.size_of(items.iter().copied());
        let mut lines = vec![say!(
            lang,
            "ask-group",
            tier = tier,
            what = description.what,
            size = total
        )];
        if matches!(self.question, Question::OverLimits(_)) {
            return lines;
        }
        // What another program removes cannot be looked for in a trash afterwards, so all of it is named.
        let most = if !items[0].can_be_undone() {
            usize::MAX
        } else {
            self.lengths.items_of_a_rule
        };
        let (shown, rest) = items.split_at(most.min(items.len()));
        lines.extend(shown.iter().flat_map(|item| self.item_lines(item)));
        if !rest.is_empty() {
            let rest_size = lang.size_of(rest.iter().copied());
            lines.push(format!(
                "  {}",
                say!(
                    lang,
                    "and-more-of-size",
                    count = rest.len(),
                    size = rest_size
                )
            ));
        }
        if matches!(
            self.question,
            Question::OwnData(_) | Question::WithConsequence(_)
        ) {
            lines.push(format!("  {}", description.why));
        }
        if !matches!(self.question, Question::Restore(_)) {
            lines.push(format!(
                "  {}",
                say!(lang, "you-lose", loss = description.loss)
            ));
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
        if matches!(
            self.question,
            Question::Regenerating(_) | Question::WithConsequence(_) | Question::OwnData(_)
        ) {
            details.extend(
                lang.cautions(item)
                    .iter()
                    .map(|caution| format!("! {caution}")),
            );
        }
        let mut lines = vec![format!(
            "  {}  {}",
            lang.subject(item),
            lang.item_size(item)
        )];
        lines.extend(details.iter().map(|detail| format!("    {detail}")));
        lines
    }
}

/// In the order in which each rule first appears.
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
