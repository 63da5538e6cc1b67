use cleanup_engine::disk::{self, CurrentUser, Space, Volume, Wall};
use cleanup_engine::{Error, SpelledPath};
use serde_json::json;

use super::listing::{access_hint, gauge, section};
use super::watch::{Lack, USUAL_PERCENT};
use super::{Call, Effect, Reply, Tool};
use crate::words::{named, quoted, say, size};

#[derive(clap::Args, serde::Deserialize, schemars::JsonSchema)]
pub struct Status {}

impl Tool for Status {
    const NAME: &str = "status";
    const EFFECT: Effect = Effect::Reads;
    type Output = serde_json::Value;

    fn run(self, call: &mut Call<'_>) -> Result<Reply, Error> {
        let (environment, lang) = (call.environment, call.lang);
        let protected = environment.config()?.protected;
        let (mut volumes, mut volume_lines) = (Vec::new(), Vec::new());
        let mut hints = Vec::from_iter(access_hint(call));
        for Volume {
            mount,
            file_system,
            is_remote,
        } in environment.volumes()?
        {
            // Asking a server that is gone never returns.
            let is_safe_to_ask = !is_remote || disk::mount_point(&environment.state) == mount;
            let top = &environment.top_of(&mount);
            if is_safe_to_ask && !mount.is_dir() {
                continue;
            }
            let (space, trash) = if is_safe_to_ask {
                (disk::space(&mount), environment.trash_for(top))
            } else {
                (None, None)
            };
            let about_trash = match &trash {
                Some(trash) => say!(lang, "status-trash", path = named(trash.folder())),
                None => say!(lang, "status-no-trash"),
            };
            volume_lines.push(match space {
                Some(Space {
                    total_bytes,
                    free_bytes,
                    ..
                }) => {
                    let free = say!(
                        lang,
                        "status-free",
                        free = size(free_bytes),
                        total = size(total_bytes)
                    );
                    let used = gauge(total_bytes.saturating_sub(free_bytes), total_bytes);
                    format!("{used} {}  {free}  {about_trash}", named(&mount))
                }
                None => format!(
                    "{:27} {}  {}",
                    "",
                    named(&mount),
                    say!(lang, "status-not-asked")
                ),
            });
            let lacks = space.map(|space| Lack::of(&space, USUAL_PERCENT));
            volume_lines.extend(
                lacks
                    .iter()
                    .flatten()
                    .map(|lack| format!("{:27} ! {}", "", lack.words(lang))),
            );
            let unreadable = is_safe_to_ask
                .then(|| environment.unreadable_trash(top))
                .flatten();
            hints.extend(
                unreadable
                    .as_ref()
                    .map(|folder| say!(lang, "trash-unreadable", path = named(folder))),
            );
            let purgeable = space.and_then(|_| disk::purgeable_bytes(&mount));
            let worth_saying = purgeable.filter(|bytes| *bytes > 0);
            volume_lines.extend(worth_saying.map(|it| {
                format!(
                    "{:27} {}",
                    "",
                    say!(lang, "status-purgeable", size = size(it))
                )
            }));
            volumes.push(json!({
                "volume": SpelledPath(mount),
                "fileSystem": file_system,
                "isRemote": is_remote,
                "totalBytes": space.map(|space| space.total_bytes),
                "freeBytes": space.map(|space| space.free_bytes),
                "totalInodes": space.and_then(|space| space.total_names),
                "freeInodes": space.and_then(|space| space.total_names.and(Some(space.room.names))),
                "lowOn": lacks,
                "purgeableBytes": purgeable,
                "hasTrash": is_safe_to_ask.then_some(trash.is_some()),
                "trash": trash.as_ref().map(|trash| SpelledPath::text_of(trash.folder())),
                "trashFreeBytes": trash.as_ref().and_then(|trash| trash.free_quota()),
                "trashItems": trash.filter(|_| unreadable.is_none()).and_then(|trash| trash.item_count()),
            }));
        }

        let mut lines = vec![say!(
            lang,
            "status-head",
            home = named(&environment.folders.home),
            state = named(&environment.state)
        )];
        lines.extend(
            environment
                .bounds
                .root()
                .map(|root| say!(lang, "status-root", path = named(root))),
        );
        lines.extend(hints.clone());
        let shell_is_confined = Wall::is_available();
        lines.extend((!shell_is_confined).then(|| say!(lang, "shell-no-wall")));
        lines.extend(section(say!(lang, "status-volumes"), volume_lines));
        lines.extend(section(
            say!(lang, "status-protected"),
            protected.iter().map(|it| format!("  {}", quoted(&it.path))),
        ));
        let json = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "platform": disk::PLATFORM,
            "isAdministrator": CurrentUser::is_administrator(),
            "shellIsConfined": shell_is_confined,
            "home": SpelledPath::text_of(&environment.folders.home),
            "root": environment.bounds.root().map(SpelledPath::text_of),
            "stateDir": SpelledPath::text_of(&environment.state),
            "hints": hints,
            "volumes": volumes,
            "protected": protected,
        });
        Ok(Reply::done(json, lines))
    }
}
