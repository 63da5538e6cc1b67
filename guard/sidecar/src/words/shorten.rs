//! Keeps a message short, however long the argument that it repeats.

/// A stretch between backticks that is longer than this many characters loses its middle.
const LONGEST_STRETCH: usize = 400;
const KEPT_AT_START: usize = 160;
const KEPT_AT_END: usize = 80;
/// A message ends at the first closing backtick after this many bytes.
const LONGEST_MESSAGE: usize = 2_000;

/// Returns `message` without the middle of any huge name in it. Each name stays in its backticks.
pub fn shortened(message: &str) -> String {
    let mut short = String::new();
    for (index, stretch) in message.split('`').enumerate() {
        if index > 0 {
            short.push('`');
        }
        let is_outside_a_name = index % 2 == 0;
        if is_outside_a_name && short.len() > LONGEST_MESSAGE {
            short.push('…');
            break;
        }
        short += &without_middle(stretch);
    }
    short
}

fn without_middle(stretch: &str) -> String {
    let length = stretch.chars().count();
    if length <= LONGEST_STRETCH {
        return stretch.to_owned();
    }
    let start: String = stretch.chars().take(KEPT_AT_START).collect();
    let end: String = stretch.chars().skip(length - KEPT_AT_END).collect();
    format!("{start}…{end}")
}

#[test]
fn a_huge_name_keeps_its_ends_and_its_backticks() {
    let short = shortened(&format!("cannot read `a{}z`: denied", "文".repeat(9_000)));
    assert!(short.starts_with("cannot read `a文") && short.ends_with("文z`: denied"));
    assert!(short.chars().count() < 300);

    let many = shortened(&"`name`, ".repeat(9_000));
    assert!(many.len() < 2_100 && many.ends_with("`name`…"));
    assert_eq!(shortened("no run `a`"), "no run `a`");
}
