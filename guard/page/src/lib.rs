//! One page that needs nothing from anywhere else. It shows a scan or a run, and behind a [`PageServer`] it can act too.

#![forbid(unsafe_code)]

mod server;

use serde_json::Value;
pub use server::{PageRequest, PageServer};

const FRAME: &str = include_str!("../web/frame.html");
const STYLE: &str = include_str!("../web/style.css");
/// Each after those that it imports.
const MODULES: [&str; 6] = [
    include_str!("../web/dom.js"),
    include_str!("../web/treemap.js"),
    include_str!("../web/table.js"),
    include_str!("../web/view.js"),
    include_str!("../web/review.js"),
    include_str!("../web/main.js"),
];

/// `data` is a `Page`, as `web/types.d.ts` has it.
pub fn document(data: &Value) -> String {
    // A file on a disk cannot import, so the modules become one.
    let lines = MODULES
        .iter()
        .flat_map(|module| module.lines())
        .filter(|line| !line.starts_with("import "));
    let (script, nonce) = (lines.collect::<Vec<_>>().join("\n"), random_text());
    let frame = FRAME
        .replace("NONCE", &nonce)
        .replace("/* STYLE */", STYLE)
        .replace("/* SCRIPT */", &script);
    // The data comes last, so that nothing in it is taken for a blank. No name can then close its element.
    frame.replace("\"DATA\"", &data.to_string().replace('<', r"\u003c"))
}

fn random_text() -> String {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes).expect("every system that we run on has random numbers");
    hex::encode(bytes)
}
