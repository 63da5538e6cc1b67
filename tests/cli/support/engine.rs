//! A stand-in for a container engine, written from the Engine API's reference, version 1.47.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::Scratch;

/// What the stand-in holds, and what it has been asked to do.
pub struct FakeEngineState {
    /// What `/system/df` answers.
    pub usage: Value,
    /// Each request that is not a `GET`.
    pub changes: Vec<String>,
    /// Pairs of a request's start, and the whole answer that such a request gets instead.
    pub faults: Vec<(String, String)>,
}

pub struct Engine(Arc<Mutex<FakeEngineState>>);

impl Engine {
    pub fn start(scratch: &Scratch, socket: &str, usage: Value) -> Engine {
        scratch.folder(scratch.path(socket).parent().unwrap());
        let listener = UnixListener::bind(scratch.path(socket)).unwrap();
        scratch.set_mode(socket, 0o777);
        let state = Arc::new(Mutex::new(FakeEngineState {
            usage,
            changes: Vec::new(),
            faults: Vec::new(),
        }));
        let shared = state.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read_request(&stream);
                _ = stream.write_all(shared.lock().unwrap().answer(&request).as_bytes());
            }
        });
        Engine(state)
    }

    pub fn state(&self) -> MutexGuard<'_, FakeEngineState> {
        self.0.lock().unwrap()
    }

    /// A whole HTTP response.
    pub fn reply(status: u16, body: &Value) -> String {
        let body = if status == 204 {
            String::new()
        } else {
            body.to_string()
        };
        format!("HTTP/1.0 {status} -\r\nContent-Type: application/json\r\n\r\n{body}")
    }
}

impl FakeEngineState {
    fn answer(&mut self, request: &str) -> String {
        if !request.starts_with("GET") {
            self.changes.push(request.into());
        }
        if let Some((_, answer)) = self
            .faults
            .iter()
            .find(|(start, _)| request.starts_with(start))
        {
            return answer.clone();
        }
        let (status, body) = match request.split([' ', '/', '?']).collect::<Vec<_>>()[..] {
            ["GET", _, "version"] => (
                200,
                json!({ "ApiVersion": "1.52", "MinAPIVersion": "1.44" }),
            ),
            ["GET", _, "info"] => (200, json!({ "DockerRootDir": "/var/lib/docker" })),
            ["GET", _, "system", "df", ..] => (200, self.usage.clone()),
            ["POST", _, "build", "prune", query] => self.prune(query),
            [method, _, "containers", id, _] => self.object(method, "Containers", id),
            [method, _, "images", id, _] => self.object(method, "Images", id),
            _ => (404, json!({ "message": "page not found" })),
        };
        Engine::reply(status, &body)
    }

    /// Inspects or deletes the container or image `id` in `list`.
    fn object(&mut self, method: &str, list: &str, id: &str) -> (u16, Value) {
        let containers = self.usage["Containers"].as_array().unwrap();
        let is_used = containers.iter().any(|row| row["ImageID"] == id);
        let rows = self.usage[list].as_array_mut().unwrap();
        let Some(at) = rows.iter().position(|row| row["Id"] == id) else {
            return (404, json!({ "message": "No such object" }));
        };

        let row = &rows[at];
        if method == "GET" {
            let details = json!({
                "RepoTags": row["RepoTags"],
                "Metadata": row["Metadata"],
                "State": { "Status": row["State"], "StartedAt": row["StartedAt"] },
            });
            return (200, details);
        }
        if is_used || row["State"] == "running" {
            return (409, json!({ "message": "conflict: it is being used" }));
        }
        let deleted = rows.remove(at);
        let status = if list == "Images" { 200 } else { 204 };
        (status, json!([{ "Deleted": deleted["Id"] }]))
    }

    fn prune(&mut self, query: &str) -> (u16, Value) {
        let rows = self.usage["BuildCache"].as_array_mut().unwrap();
        let is_chosen = |row: &Value| {
            !query.contains("filters=") || query.contains(row["ID"].as_str().unwrap())
        };
        let is_free = |row: &Value| {
            row["InUse"] != true && rows.iter().all(|other| other["Parents"][0] != row["ID"])
        };
        let (gone, left): (Vec<Value>, _) = rows
            .iter()
            .cloned()
            .partition(|row| is_chosen(row) && is_free(row));
        *rows = left;
        let reclaimed: u64 = gone.iter().filter_map(|row| row["Size"].as_u64()).sum();
        (200, json!({ "SpaceReclaimed": reclaimed }))
    }
}

/// Reads the head of a request, and returns its method and path, as in `GET /info`.
fn read_request(stream: &UnixStream) -> String {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    head[0].replace("/v1.47", "").replace(" HTTP/1.0", "")
}
