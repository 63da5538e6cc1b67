//! The engine's findings, in words.

use std::io;
use std::path::Path;

use cleanup_engine::audit::{Cause, Record, Session};
use cleanup_engine::chores::CATALOG;
use cleanup_engine::disk::Holder;
use cleanup_engine::manifest::{Description, Disposition, Item, Kind, Tier};
use cleanup_engine::rules::{After, Proof, Rule};
use cleanup_engine::run::{Prompt, Question};
use cleanup_engine::sandbox::{GROUND_CODES, codes};
use cleanup_engine::{Narrator, inert};

use super::{Lang, named, quoted, say};
use crate::KNOWLEDGE;

impl Narrator for Lang {
    fn describe(&self, rule: &str, evidence: &Path) -> Description {
        match (KNOWLEDGE.rule(rule), CATALOG.about(rule)) {
            (Some(rule), _) => self.describe_rule(rule),
            (None, Some(about)) => {
                let [what, why, loss] =
                    [&about.what, &about.why, &about.loss].map(|text| self.pick(text).to_owned());
                Description { what, why, loss }
            }
            (None, None) => {
                let is_copy = [codes::COPY, codes::SYNCED_COPY].contains(&rule);
                let loss = match (is_copy, codes::is_shared(rule)) {
                    (true, true) => say!(self, "loss-copy-everywhere"),
                    (true, false) => say!(self, "loss-copy"),
                    (false, true) => say!(self, "loss-everywhere"),
                    (false, false) => say!(self, "loss-own"),
                };
                let what = if is_copy {
                    say!(self, "what-copy")
                } else {
                    say!(self, "what-own")
                };
                Description {
                    what,
                    why: self.ground(rule, evidence),
                    loss,
                }
            }
        }
    }

    fn describe_rule(&self, rule: &Rule) -> Description {
        let Some(Proof {
            owner,
            record,
            checked,
        }) = &rule.proof
        else {
            let [what, why, loss] =
                [&rule.what, &rule.why, &rule.loss].map(|text| inert(self.pick(text)));
            return Description { what, why, loss };
        };
        let (owner, sources) = (quoted(owner), self.list(checked.iter().cloned()));
        let why = match record {
            Some(record) => say!(
                self,
                "residue-why",
                owner = &owner,
                path = named(record),
                sources = sources
            ),
            None => say!(
                self,
                "residue-why-unlisted",
                owner = &owner,
                sources = sources
            ),
        };
        match rule.tier {
            Tier::L1 | Tier::L2 => Description {
                what: say!(self, "residue-what", owner = &owner),
                why,
                loss: say!(self, "residue-loss"),
            },
            Tier::L3 | Tier::L0 => {
                let what = say!(self, "residue-data-what", owner = &owner);
                Description {
                    what,
                    why,
                    loss: say!(self, "residue-data-loss"),
                }
            }
        }
    }

    fn explain(&self, cause: &Cause) -> String {
        match cause {
            Cause::Replaced => say!(self, "cause-replaced"),
            Cause::ContentsChanged => say!(self, "cause-contents"),
            Cause::Stricter { rule, evidence } => say!(
                self,
                "cause-stricter",
                why = self.describe(rule, evidence).why
            ),
            Cause::InUse { process } => self.in_use(process),
            Cause::TrashChanged => say!(self, "cause-trash"),
            Cause::NoEqualCopy { keeper } => {
                say!(self, "cause-no-equal-copy", path = named(keeper))
            }
            Cause::KeeperMayGo { keeper } => {
                say!(self, "cause-keeper-may-go", path = named(keeper))
            }
            Cause::VolumeAway => say!(self, "cause-volume-away"),
            Cause::ReadOnlyVolume => say!(self, "cause-read-only"),
            Cause::CannotLook => say!(self, "cause-cannot-look"),
            Cause::NoRoom => say!(self, "cause-no-room"),
            Cause::NoChannel => say!(self, "cause-no-channel"),
            Cause::Interrupted => say!(self, "cause-interrupted"),
            Cause::HeldBack { why } => say!(self, "cause-stricter", why = why),
            Cause::Owner { said } => say!(self, "cause-owner", said = quoted(said)),
            Cause::Unanswered {
                source,
                number,
                message,
            } => {
                say!(
                    self,
                    "cause-unanswered",
                    source = named(source),
                    cause = self.system_cause(*number, message)
                )
            }
            Cause::OtherEngine => say!(self, "cause-other-engine"),
            Cause::OutOfTime => say!(self, "cause-out-of-time"),
            Cause::StillThere => say!(self, "cause-still-there"),
            Cause::Unverified => say!(self, "cause-unverified"),
            Cause::System { number, message } => self.system_cause(*number, message),
        }
    }

    fn question(&self, question: &Question<'_>, session: &Session<'_>) -> Prompt {
        super::questions::prompt(*self, question, session)
    }

    fn report(&self, record: &Record) -> String {
        super::report::markdown(*self, record)
    }

    fn page(&self, record: &Record, redacted: &dyn Fn(String) -> String) -> String {
        super::page::document(*self, "view", super::page::of_run(*self, record, redacted))
    }
}

impl Lang {
    /// Why a path has its tier, when no knowledge rule says. A rule that a later release dropped is unknown.
    pub(super) fn ground(self, code: &str, evidence: &Path) -> String {
        let key = Some(format!("why-{code}"))
            .filter(|key| self.has(key))
            .unwrap_or("why-unknown".into());
        say!(self, key, path = named(evidence))
    }

    fn system_cause(self, number: Option<i32>, message: &str) -> String {
        self.io_cause(&number.map_or_else(
            || io::Error::other(message.to_owned()),
            io::Error::from_raw_os_error,
        ))
    }

    fn in_use(self, holder: &Holder) -> String {
        match holder {
            Holder::Process(process) => {
                say!(
                    self,
                    "in-use",
                    name = quoted(&process.name),
                    pid = process.pid.to_string()
                )
            }
            Holder::Socket { socket } => say!(self, "in-use-socket", path = quoted(socket)),
        }
    }

    /// An item's path. A set is its files, never its folder.
    pub fn subject(self, item: &Item) -> String {
        match item.kind {
            _ if let Some(chore) = &item.chore => self.chore_subject(item, chore),
            Kind::Set => say!(
                self,
                "set-of-files",
                count = item.files,
                path = named(&item.path)
            ),
            Kind::Link => say!(self, "link-only", path = named(&item.path)),
            Kind::File | Kind::Folder | Kind::Chore | Kind::Other => named(&item.path),
        }
    }

    /// An item's description in this language. Of a rule that does not come with the program, as it was planned.
    pub fn description(self, item: &Item) -> Description {
        let is_shipped =
            KNOWLEDGE.rule(&item.rule).is_some() || CATALOG.about(&item.rule).is_some();
        match is_shipped || GROUND_CODES.contains(&item.rule.as_str()) {
            true => self.describe(&item.rule, item.evidence()),
            false => item.description.clone(),
        }
    }

    /// What tells the person which model or project it is.
    pub fn particulars(self, item: &Item) -> Vec<String> {
        if let Some(chore) = &item.chore {
            return self.chore_particulars(item, chore);
        }
        let names =
            (!item.names.is_empty()).then(|| self.list(item.names.iter().map(|name| quoted(name))));
        let project = item.project.as_ref().map(|project| {
            let day = project
                .last_active
                .to_zoned_datetime(jiff::tz::TimeZone::system())
                .date()
                .to_string();
            match &project.lock_file {
                Some(file) => say!(self, "project-locked", day = day, file = quoted(file)),
                None => say!(self, "project-unlocked", day = day),
            }
        });
        names.into_iter().chain(project).collect()
    }

    pub fn after(self, after: After) -> String {
        match after {
            After::Relogin => say!(self, "after-relogin"),
            After::Reboot => say!(self, "after-reboot"),
        }
    }

    /// What the person should know about an item before saying yes.
    pub fn cautions(self, item: &Item) -> Vec<String> {
        let cautions = [
            item.in_use_by.as_ref().map(|process| self.in_use(process)),
            (item.disposition == Disposition::Permanent).then(|| {
                match (item.disk_is_full, item.trash_is_full) {
                    (true, _) => say!(self, "caution-full"),
                    (false, true) => say!(self, "caution-quota"),
                    (false, false) => say!(self, "caution-no-trash"),
                }
            }),
            item.needs_privilege
                .then(|| say!(self, "caution-privilege")),
            item.after.map(|after| self.after(after)),
            item.partial.then(|| say!(self, "caution-partial")),
        ];
        cautions.into_iter().flatten().collect()
    }
}
