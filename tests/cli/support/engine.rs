//! A stand-in for a container engine, written from the Engine API's reference, version 1.47.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::Scratch;

pub struct State {
    /// What `/system/df` answers.
    pub usage: Value,
    /// Each request that is not a `GET`.
    pub changes: Vec<String>,
    /// Requests that start so get this answer instead.
    pub faults: Vec<(String, String)>,
}

pub struct Engine(Arc<Mutex<State>>);

impl Engine {
    pub fn start(scratch: &Scratch, socket: &str, usage: Value) -> Engine {
        scratch.folder(scratch.path(socket).parent().unwrap());
        let listener = UnixListener::bind(scratch.path(socket)).unwrap();
        scratch.set_mode(socket, 0o777);
        let state = Arc::new(Mutex::new(State {
            usage,
            changes: Vec::new(),
            faults: Vec::new(),
        }));
        let shared = state.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> = BufReader::new(&stream)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|it| !it.is_empty())
                    .collect();
                let request = head[0].replace("/v1.47", "").replace(" HTTP/1.0", "");
                _ = stream.write_all(shared.lock().unwrap().answer(&request).as_bytes());
            }
        });
        Engine(state)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    pub fn reply(status: u16, body: &Value) -> String {
        format!(
            "HTTP/1.0 {status} -\r\nContent-Type: application/json\r\n\r\n{}",
            if status == 204 {
                String::new()
            } else {
                body.to_string()
            }
        )
    }
}

impl State {
    fn answer(&mut self, request: &str) -> String {
        self.changes
            .extend((!request.starts_with("GET")).then(|| request.into()));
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

    fn object(&mut self, method: &str, list: &str, id: &str) -> (u16, Value) {
        let is_used = self.usage["Containers"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["ImageID"] == id);
        let rows = self.usage[list].as_array_mut().unwrap();
        let Some(at) = rows.iter().position(|row| row["Id"] == id) else {
            return (404, json!({ "message": "No such object" }));
        };
        let row = &rows[at];
        match method {
            "GET" => (
                200,
                json!({ "RepoTags": row["RepoTags"], "Metadata": row["Metadata"], "State": { "Status": row["State"], "StartedAt": row["StartedAt"] } }),
            ),
            _ if is_used || row["State"] == "running" => {
                (409, json!({ "message": "conflict: it is being used" }))
            }
            _ => (
                if list == "Images" { 200 } else { 204 },
                json!([{ "Deleted": rows.remove(at)["Id"] }]),
            ),
        }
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
        (
            200,
            json!({ "SpaceReclaimed": gone.iter().filter_map(|row| row["Size"].as_u64()).sum::<u64>() }),
        )
    }
}
