//! Shell completions and the man page, both from the grammar and its help texts.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;
use serde_json::json;

use super::grammar;
use crate::tools::Reply;
use crate::words::{Lang, say};

type Part = fn(&Man, &mut dyn Write) -> io::Result<()>;

/// Without the command `help`, whose description is clap's, and only in English.
fn worded(lang: Lang) -> Command {
    grammar::worded(grammar::bare(), lang).disable_help_subcommand(true)
}

fn reply(text: &str) -> Reply {
    Reply::done(
        json!({ "text": text }),
        text.lines().map(Into::into).collect(),
    )
}

pub fn completions(shell: clap_complete::Shell, lang: Lang) -> Reply {
    let (mut command, mut script) = (worded(lang), Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    reply(&String::from_utf8_lossy(&script))
}

/// One page for all the commands.
pub fn page(lang: Lang) -> Reply {
    let program = worded(lang).subcommand_value_name("COMMAND");
    let man = Man::new(program.clone());
    let section =
        |heading: String, text: String| format!(".SH \"{}\"\n{text}", heading.to_uppercase());
    let page = [
        ".\\\" -*- coding: UTF-8 -*-\n".into(),
        rendered(&man, Man::render_title),
        section(
            say!(lang, "man-name"),
            rendered(&man, Man::render_name_section),
        ),
        section(
            say!(lang, "man-synopsis"),
            rendered(&man, Man::render_synopsis_section),
        ),
        section(
            say!(lang, "help-options"),
            rendered(&man, Man::render_options_section),
        ),
        section(
            say!(lang, "help-commands"),
            program
                .get_subcommands()
                .map(|it| entry(&program, it))
                .collect(),
        ),
        section(say!(lang, "man-exit"), say!(lang, "man-exit-text")),
    ];
    reply(&page.concat())
}

fn entry(program: &Command, command: &Command) -> String {
    let name = command.get_name();
    let man = Man::new(
        command
            .clone()
            .bin_name(format!("{} {name}", program.get_name()))
            .disable_help_flag(true),
    );
    let parts: [Part; 3] = [
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ];
    let [synopsis, description, options] = parts.map(|part| rendered(&man, part));
    format!(".SS {name}\n{synopsis}.PP\n{description}{options}")
}

/// Without the part's heading, which is only in English.
fn rendered(man: &Man, part: Part) -> String {
    let mut roff = Vec::new();
    part(man, &mut roff).expect("a vector takes any bytes");
    String::from_utf8_lossy(&roff)
        .split_inclusive('\n')
        .filter(|line| !line.starts_with(".SH"))
        .collect()
}
