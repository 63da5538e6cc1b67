//! A verdict's reason, and the way that works instead.

use cleanup_engine::SpelledPath;
use cleanup_engine::chores::CATALOG;
use cleanup_engine::sandbox::{Advice, Finding, OpaqueReason, Remedy, Verdict};

use super::{Lang, json_text, quoted, say};

impl Lang {
    /// The reason, then what to do instead.
    pub fn verdict(self, verdict: &Verdict) -> (String, String) {
        let plain = |name: &str| {
            (
                say!(self, format!("verdict-{name}")),
                say!(self, format!("instead-{name}")),
            )
        };
        let (why, instead) = match &verdict.finding {
            Finding::ReadOnly => return (say!(self, "verdict-read-only"), String::new()),
            Finding::Protected((protection, path)) => {
                let why = self.ground(protection.code(), &SpelledPath::from_bytes(path.clone()));
                (
                    say!(self, "verdict-l0", why = why),
                    say!(self, "instead-l0"),
                )
            }
            Finding::Removes(paths) => {
                let paths: Vec<SpelledPath> =
                    paths.iter().cloned().map(SpelledPath::from_bytes).collect();
                let arguments = json_text(&serde_json::json!({ "paths": paths }));
                (
                    say!(self, "verdict-removes"),
                    say!(self, "instead-removes", arguments = arguments),
                )
            }
            Finding::Changes => plain("changes"),
            Finding::Escalation => plain("escalation"),
            Finding::Wildcard => plain("wildcard"),
            Finding::Install => plain("install"),
            Finding::Secret => plain("secret"),
            Finding::Environment => plain("environment"),
            Finding::Private => plain("private"),
            Finding::Partition => plain("partition"),
            Finding::Registry => plain("registry"),
            Finding::Opaque(obscurity) => self.obscurity(*obscurity),
        };
        let is_chore = matches!(
            verdict.finding,
            Finding::Removes(_)
                | Finding::Changes
                | Finding::Escalation
                | Finding::Wildcard
                | Finding::Install
                | Finding::Opaque(_)
        );
        let chore = is_chore
            .then(|| CATALOG.replacing(&verdict.part))
            .flatten()
            .map(|about| self.way_to(about));
        let advice = verdict.advice.as_ref().map(|advice| self.advice(advice));
        let instead = chore.or(advice).unwrap_or(instead);
        let has_part = !verdict.part.is_empty();
        (
            if has_part {
                say!(self, "verdict-at", part = quoted(&verdict.part), why = why)
            } else {
                why
            },
            instead,
        )
    }

    fn advice(self, Advice { remedy, subject }: &Advice) -> String {
        let subject = quoted(subject);
        match remedy {
            Remedy::LeaveOut => say!(self, "advice-leave-out", subject = subject),
            Remedy::AddFlag => say!(self, "advice-add-flag", subject = subject),
            Remedy::UseSubcommand => say!(self, "advice-use-subcommand", subject = subject),
            Remedy::UseInstead => say!(self, "advice-use-instead", subject = subject),
            Remedy::UseOtherProgram => say!(self, "advice-use-other-program", subject = subject),
            Remedy::SpellOut => say!(self, "advice-spell-out", subject = subject),
            Remedy::RenameVariable => say!(self, "advice-rename-variable", subject = subject),
            Remedy::AvoidVariable => say!(self, "advice-avoid-variable", subject = subject),
            Remedy::LeaveProject => say!(self, "advice-leave-project", subject = subject),
            Remedy::RewriteNear => say!(self, "advice-rewrite-near", subject = subject),
            Remedy::DropRedirection => say!(self, "advice-drop-redirection", subject = subject),
            Remedy::AskAboutFile => say!(self, "advice-ask-about-file", subject = subject),
            Remedy::StayOnMachine => say!(self, "advice-stay-on-machine", subject = subject),
        }
    }

    fn obscurity(self, obscurity: OpaqueReason) -> (String, String) {
        let (reader, simpler, tools) = ("instead-reader", "instead-simpler", "instead-tools");
        let (why, instead) = match obscurity {
            OpaqueReason::UnknownProgram => (say!(self, "opaque-program"), reader),
            OpaqueReason::UnknownOption => (say!(self, "opaque-option"), reader),
            OpaqueReason::Interpreter => (say!(self, "opaque-interpreter"), reader),
            OpaqueReason::Network => (say!(self, "opaque-network"), reader),
            OpaqueReason::UnknownValue => (say!(self, "opaque-value"), simpler),
            OpaqueReason::Syntax => (say!(self, "opaque-syntax"), simpler),
            OpaqueReason::Unsupported => (say!(self, "opaque-unsupported"), simpler),
            OpaqueReason::ShellState => (say!(self, "opaque-state"), simpler),
            OpaqueReason::OverLimit => (say!(self, "opaque-limit"), simpler),
            OpaqueReason::OtherShell => (say!(self, "opaque-shell"), tools),
            OpaqueReason::UnknownTool => (say!(self, "opaque-tool"), tools),
            OpaqueReason::OwnCommand => (say!(self, "opaque-own"), tools),
        };
        (why, say!(self, instead))
    }
}
