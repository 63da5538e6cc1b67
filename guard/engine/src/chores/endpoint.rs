//! Where Docker and Podman listen. An engine anywhere but on a local socket is refused.

use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::Environment;
use crate::sandbox::Os;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Endpoint {
    Local(PathBuf),
    /// What was named, less any user and password.
    Remote(String),
    Absent,
}

/// Each product, with the engine that its own command would talk to.
pub fn engines(environment: &Environment) -> [(&'static str, Endpoint); 2] {
    let (docker, podman) = (docker(environment), podman(environment));
    // Podman can stand in for Docker, at Docker's socket.
    let is_same = matches!(podman, Endpoint::Local(_)) && podman == docker;
    [
        ("docker", if is_same { Endpoint::Absent } else { docker }),
        ("podman", podman),
    ]
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn text_in(file: &Path, pointer: &str) -> Option<String> {
    let bytes = std::fs::read(file).ok()?;
    let document: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).ok()?;
    Some(document.pointer(pointer)?.as_str()?.to_owned()).filter(|text| !text.is_empty())
}

fn docker(environment: &Environment) -> Endpoint {
    let folder =
        variable("DOCKER_CONFIG").map_or(environment.folders.home.join(".docker"), PathBuf::from);
    let context = variable("DOCKER_CONTEXT")
        .or_else(|| text_in(&folder.join("config.json"), "/currentContext"));
    let of_context = context.filter(|name| name != "default").map(|name| {
        let file = folder
            .join("contexts/meta")
            .join(hex::encode(Sha256::digest(&name)))
            .join("meta.json");
        text_in(&file, "/Endpoints/docker/Host").unwrap_or(name)
    });
    let usual = if Os::REAL == Os::Windows {
        "npipe:////./pipe/docker_engine"
    } else {
        "unix:///var/run/docker.sock"
    };
    let named: Vec<Endpoint> = variable("DOCKER_HOST")
        .iter()
        .chain(&of_context)
        .map(|url| at(environment, url))
        .collect();
    // Releases differ on which of the two wins, so either being remote refuses.
    let remote = named
        .iter()
        .find(|endpoint| matches!(endpoint, Endpoint::Remote(_)));
    remote
        .or(named.first())
        .cloned()
        .unwrap_or_else(|| at(environment, usual))
}

fn podman(environment: &Environment) -> Endpoint {
    let runtime =
        variable("XDG_RUNTIME_DIR").filter(|_| !cleanup_disk::CurrentUser::is_administrator());
    let usual = format!(
        "unix://{}/podman/podman.sock",
        runtime.unwrap_or("/run".into())
    );
    at(
        environment,
        &variable("CONTAINER_HOST")
            .or(variable("CONTAINER_CONNECTION"))
            .unwrap_or(usual),
    )
}

fn at(environment: &Environment, url: &str) -> Endpoint {
    let is_confined = environment.bounds.root().is_some();
    match (
        url.strip_prefix("unix://"),
        url.strip_prefix("npipe:////./pipe/"),
    ) {
        (Some(path), _) => {
            let socket = environment
                .bounds
                .place(Path::new(path))
                .and_then(|it| cleanup_disk::real_path(&it).ok());
            socket
                .filter(|it| environment.bounds.contains(it))
                .map_or(Endpoint::Absent, Endpoint::Local)
        }
        (_, Some(name)) if Os::REAL == Os::Windows && !is_confined => {
            Endpoint::Local(format!(r"\\.\pipe\{name}").into())
        }
        (_, Some(_)) => Endpoint::Absent,
        (None, None) => Endpoint::Remote(url.rsplit('@').next().unwrap_or_default().into()),
    }
}
