//! Docker and Podman, through the Engine API: <https://docs.docker.com/reference/api/engine/version/v1.47/>.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cleanup_disk::Processes;
use cleanup_disk::local_api::request;
use cleanup_disk::survey::TaskControl;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Chore, Endpoint, Owner, Pieces, engines, forbidden_at, item, refused, share_of, unanswered,
};
use crate::appraise::Appraiser;
use crate::audit::{Cause, Fate, Outcome};
use crate::manifest::{Item, Tier};
use crate::run::Job;
use crate::sandbox::{Guard, codes, days_ago};
use crate::{Context, Error};

/// Later versions rearrange the answer about disk usage.
const NEWEST_VERSION: u32 = 47;
const TIME_TO_GREET: Duration = Duration::from_secs(5);
const TIME_TO_WORK: Duration = Duration::from_secs(300);
const STOPPED: [&str; 3] = ["created", "exited", "dead"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Object {
    Container,
    Image,
    BuildCache,
}

pub(super) struct Engine<'a>(pub &'a Path);

#[derive(Clone, Copy)]
struct Api<'a> {
    socket: &'a Path,
    version: u32,
    control: Option<&'a TaskControl>,
}

pub(super) fn is_about_one_object(rule: &str) -> bool {
    [codes::ENGINE_VOLUME, codes::MANY_TAGS].contains(&rule)
}

fn rows<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + Clone + use<'a> {
    value[key].as_array().into_iter().flatten()
}

/// Only a whole id that is nothing else goes into a request: an engine also takes a name, a prefix or a pattern.
fn id_of(row: &Value) -> Option<&str> {
    let id = row["Id"].as_str().or(row["ID"].as_str())?;
    let digits = id.trim_start_matches("sha256:");
    (digits.len() >= 25 && digits.bytes().all(|byte| byte.is_ascii_alphanumeric())).then_some(id)
}

fn tags_of(image: &Value) -> Vec<String> {
    let tags = rows(image, "RepoTags")
        .filter_map(Value::as_str)
        .filter(|tag| !tag.starts_with("<none>"));
    tags.map(Into::into).collect()
}

impl<'a> Api<'a> {
    fn open(socket: &'a Path, control: Option<&'a TaskControl>) -> io::Result<Api<'a>> {
        let about: Value =
            serde_json::from_slice(&request(socket, "GET /version", TIME_TO_GREET, control)?.body)?;
        let minor = about["ApiVersion"]
            .as_str()
            .and_then(|version| version.strip_prefix("1.")?.parse::<u32>().ok());
        Ok(Api {
            socket,
            version: minor.ok_or(ErrorKind::InvalidData)?.min(NEWEST_VERSION),
            control,
        })
    }

    fn call(&self, method: &str, target: &str) -> io::Result<Value> {
        let answer = request(
            self.socket,
            &format!("{method} /v1.{}{target}", self.version),
            TIME_TO_WORK,
            self.control,
        )?;
        let body = if answer.body.is_empty() {
            Ok(Value::Null)
        } else {
            serde_json::from_slice::<Value>(&answer.body)
        };
        let kind = match answer.status {
            200..300 => return Ok(body?),
            404 => ErrorKind::NotFound,
            409 => ErrorKind::ResourceBusy,
            _ => ErrorKind::Other,
        };
        let said = body
            .ok()
            .and_then(|body| Some(body["message"].as_str()?.to_owned()));
        Err(io::Error::new(
            kind,
            said.unwrap_or(answer.status.to_string()),
        ))
    }

    /// Of the build cache's records in `ids`, those that are still there.
    fn cached(&self, ids: &[String]) -> io::Result<Vec<String>> {
        let usage = self.call("GET", "/system/df?type=build-cache")?;
        Ok(ids
            .iter()
            .filter(|id| rows(&usage, "BuildCache").any(|row| id_of(row) == Some(id)))
            .cloned()
            .collect())
    }

    /// A record stays while another builds on it, so the rounds go on for as long as they take one.
    fn prune(&self, ids: &[String]) -> io::Result<u64> {
        let (mut left, mut freed) = (ids.to_vec(), 0);
        loop {
            for id in &left {
                let filter = format!("%7B%22id%22%3A%7B%22{id}%22%3Atrue%7D%7D");
                freed += self.call("POST", &format!("/build/prune?all=true&filters={filter}"))?["SpaceReclaimed"]
                    .as_u64()
                    .unwrap_or(0);
            }
            match self.cached(&left)? {
                now if now.is_empty() || now == left => return Ok(freed),
                now => left = now,
            }
        }
    }
}

/// What the engine says of its disk usage.
struct Usage<'a> {
    context: Context<'a>,
    api: Api<'a>,
    store: PathBuf,
    all: Value,
}

impl Usage<'_> {
    fn item(
        &self,
        object: Object,
        ids: Vec<String>,
        names: Vec<String>,
        bytes: Option<u64>,
        last_used: i64,
    ) -> Item {
        let (rule, key) = match object {
            Object::Container => ("containers.stopped", self.api.socket.join(&ids[0])),
            Object::Image => ("containers.image", self.api.socket.join(&ids[0])),
            Object::BuildCache => ("containers.build-cache", self.api.socket.to_owned()),
        };
        let chore = Chore::Engine {
            socket: self.api.socket.to_owned().into(),
            object,
            ids,
        };
        let share = share_of(&self.store, bytes.unwrap_or(0), last_used);
        Item {
            names,
            size_is_unknown: bytes.is_none(),
            ..item(self.context, rule, &key, &self.store, chore, vec![share])
        }
    }

    /// When it was made, or the later time at `pointer` in what the engine says of it. An image is made long before
    /// it is pulled, and a container long before it stops. Where the engine has no such time, it counts as now.
    fn last_used(&self, kind: &str, row: &Value, pointer: &str) -> i64 {
        let told = || {
            let details = self
                .api
                .call("GET", &format!("/{kind}/{}/json", id_of(row)?))
                .ok()?;
            let time: Timestamp = details.pointer(pointer)?.as_str()?.parse().ok()?;
            let is_never_started = details["State"]["Status"] == "created";
            // Go writes a time that was never set as the year 1.
            let seconds =
                Some(time.as_second()).filter(|seconds| *seconds > 0 || is_never_started)?;
            Some(
                seconds
                    .max(row["Created"].as_i64()?)
                    .saturating_mul(1_000_000_000),
            )
        };
        told().unwrap_or_else(|| days_ago(0))
    }

    fn containers(&self) -> impl Iterator<Item = Item> {
        let stopped = rows(&self.all, "Containers")
            .filter(|row| STOPPED.iter().any(|state| row["State"] == *state));
        stopped.filter_map(|row| {
            let names = rows(row, "Names")
                .chain([&row["Image"]])
                .filter_map(Value::as_str);
            let names = names
                .map(|name| name.trim_start_matches('/').into())
                .collect();
            // The engine leaves out a size of 0.
            let bytes = row.get("SizeRw").map_or(Some(0), Value::as_u64);
            Some(self.item(
                Object::Container,
                vec![id_of(row)?.into()],
                names,
                bytes,
                self.last_used("containers", row, "/State/FinishedAt"),
            ))
        })
    }

    fn unused_images(&self) -> impl Iterator<Item = &Value> {
        let is_used =
            |image: &Value| rows(&self.all, "Containers").any(|it| it["ImageID"] == image["Id"]);
        rows(&self.all, "Images").filter(move |image| image["Containers"] == 0 && !is_used(image))
    }

    /// Each counts its own layers. What several of them share, and none that stays needs, counts with the last.
    fn images(&self, ids: Option<&BTreeSet<&str>>) -> Vec<Item> {
        let shared = |image: &Value| image["SharedSize"].as_u64().unwrap_or(0);
        let own = |image: &Value| Some(image["Size"].as_u64()?.saturating_sub(shared(image)));
        let with_item = |image| {
            let last_used = self.last_used("images", image, "/Metadata/LastTagTime");
            let item = self.item(
                Object::Image,
                vec![id_of(image)?.into()],
                tags_of(image),
                own(image),
                last_used,
            );
            (item.names.len() <= 1 && ids.is_none_or(|ids| ids.contains(&*item.id)))
                .then_some((image, item))
        };
        let (going, mut items): (Vec<&Value>, Vec<Item>) =
            self.unused_images().filter_map(with_item).unzip();

        let all = rows(&self.all, "Images");
        let all_shared = self.all["LayersSize"]
            .as_u64()
            .unwrap_or(0)
            .saturating_sub(all.clone().filter_map(own).sum());
        // The engine does not say which layers they are. Images that share as many bytes are taken to share the same.
        let staying: BTreeSet<u64> = all
            .filter(|image| !going.contains(image))
            .map(shared)
            .collect();
        let together = all_shared.saturating_sub(staying.iter().sum());
        let sharing: Vec<usize> = (0..going.len())
            .filter(|&at| shared(going[at]) > 0)
            .collect();
        if let [_, .., last] = sharing[..] {
            items[last].targets[0].reclaimable_bytes += together;
            items[last].recount();
        }
        items
    }

    /// A shared record is an image's layer, and frees nothing.
    fn build_cache(&self) -> Option<Item> {
        let idle = rows(&self.all, "BuildCache")
            .filter(|row| row["InUse"] == false && row["Shared"] != true);
        let ids: Vec<String> = idle.clone().filter_map(id_of).map(Into::into).collect();
        let used = idle
            .clone()
            .filter_map(|row| row["LastUsedAt"].as_str()?.parse::<Timestamp>().ok())
            .max();
        let last_used = used.map_or(days_ago(0), |time| time.as_nanosecond() as i64);
        let bytes = idle.map(|row| row["Size"].as_u64()).sum();
        (!ids.is_empty()).then(|| self.item(Object::BuildCache, ids, Vec::new(), bytes, last_used))
    }

    /// Each reason, with a name and a size.
    fn held_back(&self) -> impl Iterator<Item = (&'static str, String)> {
        let sized = |name: &str, size: &Value| match size.as_u64() {
            Some(bytes) => format!("{name} ({})", bytesize::ByteSize(bytes).display().iec()),
            None => name.into(),
        };
        let volume = move |row: &Value| {
            Some((
                codes::ENGINE_VOLUME,
                sized(row["Name"].as_str()?, &row["UsageData"]["Size"]),
            ))
        };
        let many_tags = self
            .unused_images()
            .filter(|image| tags_of(image).len() > 1);
        let many_tags = many_tags.map(move |image| {
            (
                codes::MANY_TAGS,
                sized(&tags_of(image).join(", "), &image["Size"]),
            )
        });
        rows(&self.all, "Volumes")
            .filter_map(volume)
            .chain(many_tags)
    }
}

/// The kind of thing, its ids, and the part of a URL that names the first.
fn planned(job: Job<'_>) -> io::Result<(Object, &[String], String)> {
    let is_whole = |id: &String| id_of(&serde_json::json!({ "Id": id })).is_some();
    match &job.item.chore {
        Some(Chore::Engine { object, ids, .. }) if !ids.is_empty() && ids.iter().all(is_whole) => {
            let kind = if *object == Object::Container {
                "containers"
            } else {
                "images"
            };
            Ok((*object, ids, format!("/{kind}/{}", ids[0])))
        }
        Some(_) | None => Err(ErrorKind::InvalidData.into()),
    }
}

fn answered(error: io::Error) -> Outcome {
    // The system's own errors are about the socket, and say nothing of the thing.
    match error.kind() {
        ErrorKind::NotFound if error.raw_os_error().is_none() => Fate::Gone.into(),
        ErrorKind::ResourceBusy => Outcome {
            fate: Fate::SkippedLocked,
            ..refused(error)
        },
        _ => refused(error),
    }
}

impl Owner for Engine<'_> {
    fn inspect(
        &self,
        appraiser: &mut Appraiser<'_>,
        ids: Option<&BTreeSet<&str>>,
    ) -> Result<Pieces, Error> {
        let (context, socket) = (appraiser.context, self.0);
        let ask = |api| {
            Ok((
                api,
                Api::call(&api, "GET", "/info")?,
                Api::call(&api, "GET", "/system/df")?,
            ))
        };
        let (api, about, all) = match Api::open(socket, Some(context.control)).and_then(ask) {
            Ok(answers) => answers,
            Err(error)
                if error.raw_os_error().is_some()
                    && [ErrorKind::NotFound, ErrorKind::ConnectionRefused]
                        .contains(&error.kind()) =>
            {
                return Ok(vec![Err(appraiser.refusal(
                    socket.to_owned().into(),
                    Tier::L3,
                    codes::UNAVAILABLE,
                    socket,
                ))]);
            }
            Err(error) => return Ok(vec![Err(unanswered(appraiser, socket, &error))]),
        };
        // A desktop engine keeps its store inside a virtual machine.
        let store = about["DockerRootDir"]
            .as_str()
            .and_then(|it| context.environment.bounds.place(Path::new(it)));
        let store = store
            .filter(|folder| folder.is_dir())
            .unwrap_or(socket.to_owned());
        let usage = Usage {
            context,
            api,
            store,
            all,
        };
        if let Some(forbidden) = forbidden_at(&mut appraiser.classifier.guard, &usage.store)? {
            return Ok(vec![Err(forbidden.refusal(appraiser, &usage.store))]);
        }
        let refusal = |tier, code, about: &Path| {
            Err(appraiser.refusal(usage.store.clone().into(), tier, code, about))
        };
        let items = usage
            .containers()
            .chain(usage.images(ids))
            .chain(usage.build_cache())
            .map(Ok);
        Ok(items
            .chain(
                usage
                    .held_back()
                    .map(|(code, name)| refusal(Tier::L3, code, name.as_ref())),
            )
            .collect())
    }

    fn check_again(
        &self,
        context: Context<'_>,
        _: &Processes,
        job: Job<'_>,
    ) -> Result<(), Outcome> {
        let changed = || Fate::SkippedChanged.because(Cause::ContentsChanged);
        if let Some(forbidden) = forbidden_at(&mut Guard::here(context)?, &job.item.path)? {
            return Err(forbidden.outcome());
        }
        if !engines(context.environment)
            .iter()
            .any(|(_, endpoint)| *endpoint == Endpoint::Local(self.0.to_owned()))
        {
            return Err(Fate::SkippedChanged.because(Cause::OtherEngine));
        }
        let (api, (object, _, url)) = (
            Api::open(self.0, None).map_err(refused)?,
            planned(job).map_err(refused)?,
        );
        let now = || api.call("GET", &format!("{url}/json")).map_err(answered);
        let is_same = match object {
            Object::Container => {
                let state = now()?["State"].take();
                let started = state["StartedAt"]
                    .as_str()
                    .and_then(|time| time.parse::<Timestamp>().ok());
                let has_not_run_since =
                    started.is_some() && started < job.record.manifest.planned_at;
                STOPPED.iter().any(|stopped| state["Status"] == *stopped) && has_not_run_since
            }
            Object::Image => tags_of(&now()?) == job.item.names,
            // The engine itself leaves a record that is in use.
            Object::BuildCache => true,
        };
        if is_same { Ok(()) } else { Err(changed()) }
    }

    fn act(&self, _: Context<'_>, job: Job<'_>) -> Result<Option<u64>, Outcome> {
        let (api, (object, ids, url)) = (
            Api::open(self.0, None).map_err(refused)?,
            planned(job).map_err(refused)?,
        );
        let done = match object {
            Object::Container => api
                .call("DELETE", &format!("{url}?force=false&v=false"))
                .map(|_| None),
            Object::Image => api
                .call("DELETE", &format!("{url}?force=false&noprune=true"))
                .map(|_| None),
            Object::BuildCache => {
                return api.prune(ids).map(Some).map_err(|it| Outcome {
                    fate: Fate::Partial,
                    ..refused(it)
                });
            }
        };
        done.map_err(answered)
    }

    fn verify(&self, _: Context<'_>, job: Job<'_>) -> io::Result<bool> {
        match (Api::open(self.0, None)?, planned(job)?) {
            (api, (Object::BuildCache, ids, _)) => Ok(api.cached(ids)?.is_empty()),
            (api, (Object::Container | Object::Image, _, url)) => match api
                .call("GET", &format!("{url}/json"))
            {
                Err(error)
                    if error.kind() == ErrorKind::NotFound && error.raw_os_error().is_none() =>
                {
                    Ok(true)
                }
                found => found.map(|_| false),
            },
        }
    }
}
