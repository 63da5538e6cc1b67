//! Sets: what a rule picks out of a folder that itself stays.

use super::rule::PlacedRule;
use super::{Assessment, Classifier, FileFilter, Member, Members, TierReason};
use crate::facts::EntryKind;
use crate::path::AbsPath;
use crate::survey::{Surveyor, Watchlist};

/// A set with more members than this is cut, and says so. The next run takes the rest.
pub const LARGEST_SET: usize = 50_000;

struct Gathered<M> {
    members: Vec<Member<M>>,
    /// Whether there may be more.
    is_partial: bool,
}

impl<D: Surveyor> Classifier<D> {
    /// The sets of the rules that pick things out of `folder`.
    pub(super) fn sets_at(
        &self,
        folder: &AbsPath,
        except: &Watchlist,
    ) -> Vec<Assessment<D::Measure>> {
        if self.l0.is_sealed(folder)
            || self.machine.is_outside_root(folder)
            || except.covers(folder)
        {
            return Vec::new();
        }
        let is_here = |rule: &PlacedRule| {
            rule.places
                .iter()
                .any(|place| place.around(folder).as_ref() == Some(folder))
        };
        let here = self
            .coverage
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| is_here(rule));
        here.filter_map(|(index, rule)| {
            Some(self.set_of(index, rule.rule.files.as_ref()?, folder, except))
        })
        .collect()
    }

    fn set_of(
        &self,
        index: usize,
        files: &FileFilter,
        folder: &AbsPath,
        except: &Watchlist,
    ) -> Assessment<D::Measure> {
        let rule = &self.coverage.rules[index].rule;
        let reason = TierReason::Rule {
            index,
            tier: rule.tier,
        };
        let gathered = match files.members {
            Members::TopEntries | Members::TopFolders => {
                self.gather_entries(reason, folder, except)
            }
            Members::AllFiles | Members::TopFiles => self.gather_files(
                reason,
                files,
                folder,
                &self.watch_inside(folder, Some(rule), except),
                except,
            ),
        };
        Assessment {
            path: folder.clone(),
            reason: if gathered.is_some() {
                reason
            } else {
                TierReason::Unreadable
            },
            at: folder.clone(),
            measure: None,
            is_partial: gathered
                .as_ref()
                .is_some_and(|gathered| gathered.is_partial),
            members: gathered.map(|gathered| gathered.members),
        }
    }

    fn gather_files(
        &self,
        reason: TierReason,
        files: &FileFilter,
        folder: &AbsPath,
        watch: &Watchlist,
        except: &Watchlist,
    ) -> Option<Gathered<D::Measure>> {
        let seen = self.disk.survey(folder, watch, Some(files))?;
        // The walk only narrows the field. Each file is then judged as it will be again before it moves.
        let members = seen
            .selected
            .into_iter()
            .filter_map(|file| self.member(reason, file, except))
            .collect();
        Some(Gathered {
            members,
            is_partial: !seen.is_complete || !seen.unreadable.is_empty(),
        })
    }

    fn gather_entries(
        &self,
        reason: TierReason,
        folder: &AbsPath,
        except: &Watchlist,
    ) -> Option<Gathered<D::Measure>> {
        let entries: Vec<AbsPath> = self
            .disk
            .list(folder)?
            .into_iter()
            .map(|name| folder.join(name))
            .collect();
        let mut found = entries
            .iter()
            .filter_map(|entry| self.member(reason, entry.clone(), except));
        let members = found.by_ref().take(LARGEST_SET).collect();
        let is_cut = found.next().is_some();
        let has_unknown = entries
            .iter()
            .any(|entry| self.coverage.is_of_unknown_age(entry));
        Some(Gathered {
            members,
            is_partial: is_cut || has_unknown,
        })
    }

    /// `path`, if `reason` decides for it and for all that is in it.
    fn member(
        &self,
        reason: TierReason,
        path: AbsPath,
        except: &Watchlist,
    ) -> Option<Member<D::Measure>> {
        if self.reason_for(&path, self.cover(&path).as_ref(), except).0 != reason {
            return None;
        }
        if self.disk.entry(&path)?.kind != EntryKind::Folder {
            return Some(Member {
                path,
                measure: None,
            });
        }
        let whole = self.assess(path, except);
        (whole.reason == reason).then_some(Member {
            path: whole.path,
            measure: whole.measure,
        })
    }
}
