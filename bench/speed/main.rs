//! `bench/speed/run`: the shipped program beside the fastest of its kind. It runs on Linux.

#![cfg_attr(
    target_os = "linux",
    expect(
        clippy::disallowed_methods,
        reason = "it changes its own scratch trees"
    )
)]

#[cfg(target_os = "linux")]
#[expect(dead_code, unused_imports, reason = "it serves the tests too")]
#[path = "../../tests/cli/support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
#[path = "."]
mod linux {
    pub mod bare;
    pub mod cleaning;
    pub mod dupes;
    pub mod race;
    pub mod scan;
    pub mod trees;
}

fn main() {
    #[cfg(target_os = "linux")]
    {
        use linux::{bare, cleaning, dupes, scan};

        let arguments: Vec<String> = std::env::args()
            .skip(1)
            .filter(|it| it != "--bench")
            .collect();
        if let [mode, tree] = &arguments[..]
            && mode == bare::MODE
        {
            return println!("{}", bare::disk_bytes(tree.as_ref()));
        }
        let parts: [(&str, fn()); 6] = [
            ("scan", scan::speed),
            ("memory", scan::memory),
            ("dupes", dupes::speed),
            ("discover", cleaning::discover),
            ("plan", cleaning::plan_and_apply),
            ("cancel", cleaning::cancelling),
        ];
        assert!(
            arguments
                .iter()
                .all(|it| parts.iter().any(|(name, _)| name == it)),
            "no such part: {arguments:?}"
        );
        parts
            .iter()
            .filter(|(name, _)| arguments.is_empty() || arguments.contains(&name.to_string()))
            .for_each(|it| it.1());
    }
}
