//! The answers of the Engine API, as far as we read them.
//!
//! A field is an `Option` wherever some engine leaves it out. Go also writes an empty list as
//! `null`, and a size that it has not worked out as -1.

use jiff::Timestamp;
use serde::Deserialize;

const STOPPED: [&str; 3] = ["created", "exited", "dead"];
/// A build cache record's id is the shortest, with this many characters.
const SHORTEST_ID: usize = 25;

/// `GET /version`
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Version {
    pub api_version: String,
}

/// `GET /info`
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Info {
    pub docker_root_dir: Option<String>,
}

/// `GET /system/df`
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct DiskUsage {
    pub layers_size: Option<i64>,
    images: Option<Vec<Image>>,
    containers: Option<Vec<Container>>,
    volumes: Option<Vec<DataVolume>>,
    build_cache: Option<Vec<CacheRecord>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Image {
    pub id: String,
    repo_tags: Option<Vec<String>>,
    pub created: Option<i64>,
    pub size: Option<i64>,
    shared_size: Option<i64>,
    /// How many containers use it.
    pub containers: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Container {
    pub id: String,
    names: Option<Vec<String>>,
    image: Option<String>,
    #[serde(rename = "ImageID")]
    pub image_id: Option<String>,
    pub created: Option<i64>,
    state: String,
    /// The engine leaves out a size of 0.
    #[serde(default)]
    pub size_rw: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct DataVolume {
    pub name: String,
    usage_data: Option<VolumeUsage>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct VolumeUsage {
    size: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct CacheRecord {
    #[serde(rename = "ID")]
    pub id: String,
    pub size: Option<i64>,
    in_use: Option<bool>,
    shared: Option<bool>,
    pub last_used_at: Option<String>,
}

/// `GET /images/ID/json`
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ImageDetails {
    repo_tags: Option<Vec<String>>,
    pub metadata: Option<ImageMetadata>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ImageMetadata {
    pub last_tag_time: Option<String>,
}

/// `GET /containers/ID/json`
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ContainerDetails {
    pub state: ContainerState,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct ContainerState {
    status: String,
    pub started_at: Option<String>,
    pub finished_at: Option<String>,
}

/// `POST /build/prune`
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Pruned {
    #[serde(default)]
    pub space_reclaimed: u64,
}

/// The body of any answer that is not a success.
#[derive(Deserialize)]
pub struct ErrorAnswer {
    pub message: String,
}

/// Only a whole id goes into a request, because an engine also takes a name, a prefix or a pattern.
pub fn is_whole_id(id: &str) -> bool {
    let digits = id.trim_start_matches("sha256:");
    digits.len() >= SHORTEST_ID && digits.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Returns a size that the engine has worked out.
pub fn known_size(size: Option<i64>) -> Option<u64> {
    size?.try_into().ok()
}

pub fn known_time(time: Option<&str>) -> Option<Timestamp> {
    time?.parse().ok()
}

fn real_tags(tags: Option<&[String]>) -> Vec<String> {
    let tags = tags.unwrap_or_default().iter();
    tags.filter(|tag| !tag.starts_with("<none>"))
        .cloned()
        .collect()
}

impl DiskUsage {
    pub fn images(&self) -> &[Image] {
        self.images.as_deref().unwrap_or_default()
    }

    pub fn containers(&self) -> &[Container] {
        self.containers.as_deref().unwrap_or_default()
    }

    pub fn volumes(&self) -> &[DataVolume] {
        self.volumes.as_deref().unwrap_or_default()
    }

    pub fn build_cache(&self) -> &[CacheRecord] {
        self.build_cache.as_deref().unwrap_or_default()
    }
}

impl Image {
    pub fn tags(&self) -> Vec<String> {
        real_tags(self.repo_tags.as_deref())
    }

    /// Returns the size of the layers that another image has too.
    pub fn shared_bytes(&self) -> u64 {
        known_size(self.shared_size).unwrap_or(0)
    }

    pub fn own_bytes(&self) -> Option<u64> {
        Some(known_size(self.size)?.saturating_sub(self.shared_bytes()))
    }
}

impl ImageDetails {
    pub fn tags(&self) -> Vec<String> {
        real_tags(self.repo_tags.as_deref())
    }
}

impl Container {
    pub fn is_stopped(&self) -> bool {
        STOPPED.contains(&self.state.as_str())
    }

    /// Returns its own names, and then that of its image.
    pub fn names(&self) -> Vec<String> {
        let names = self.names.iter().flatten().chain(&self.image);
        names
            .map(|name| name.trim_start_matches('/').into())
            .collect()
    }
}

impl ContainerState {
    pub fn is_stopped(&self) -> bool {
        STOPPED.contains(&self.status.as_str())
    }

    pub fn was_never_started(&self) -> bool {
        self.status == "created"
    }
}

impl DataVolume {
    pub fn size(&self) -> Option<i64> {
        self.usage_data.as_ref()?.size
    }
}

impl CacheRecord {
    /// Whether no build uses it and no image shares it. A shared record frees nothing.
    pub fn is_idle(&self) -> bool {
        self.in_use == Some(false) && self.shared != Some(true)
    }
}
