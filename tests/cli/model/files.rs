//! The person's files: what the person does to them, and where each one is now.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use fastrand::Rng;
use walkdir::WalkDir;

use crate::support::Scratch;

pub const OWN: &str = "~/mine";
pub const PIP: &str = "~/.cache/pip";
pub const UV: &str = "~/.cache/uv";
pub const TRASH: &str = "~/.local/share/Trash";

/// Every file starts with this, which tells it from the program's own files.
const MARK: &str = "model ";
/// There are few different contents, so that most files have a copy.
const DIFFERENT_CONTENTS: u8 = 5;

/// Files are numbered as they are written. Copies have the same contents, so the number is kept in the microseconds
/// of the modification time.
pub type Id = u32;
pub type Locations = BTreeMap<Id, PathBuf>;

pub struct File {
    /// Where the person wrote it.
    pub place: PathBuf,
    pub contents: u8,
    /// Whether it was modified years ago. Of a file that the person threw away, whether that was years ago.
    pub is_old: bool,
    pub is_regenerated: bool,
    pub was_thrown_away: bool,
}

#[derive(Default)]
pub struct Files {
    pub by_id: BTreeMap<Id, File>,
    pub newest: Id,
}

impl Files {
    /// Writes a new file, or new contents into an old one.
    pub fn write(&mut self, scratch: &Scratch, random: &mut Rng) {
        let top = random.choice([OWN, OWN, PIP, UV]).unwrap();
        let mut place = scratch.path(top);
        for _ in 0..random.usize(..3) {
            place.push(random.choice(["a", "b", "文 c"]).unwrap());
        }
        place.push(random.choice(["1", "2", "3", "x.key"]).unwrap());
        let before = locations(scratch);
        self.by_id.retain(|id, _| before[id] != place);

        self.newest += 1;
        let contents = random.u8(..DIFFERENT_CONTENTS);
        let is_old = random.bool();
        scratch.write(&place, format!("{MARK}{contents}").repeat(200));
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap()
            .as_secs();
        let seconds = if is_old { now - 1000 * 86_400 } else { now - 1 };
        let modified =
            UNIX_EPOCH + Duration::from_secs(seconds) + Duration::from_micros(self.newest.into());
        fs::File::open(&place)
            .unwrap()
            .set_modified(modified)
            .unwrap();
        // uv's packages are downloaded, so a key's name means nothing there.
        let is_regenerated = top == UV || (top == PIP && !place.ends_with("x.key"));
        self.by_id.insert(
            self.newest,
            File {
                place,
                contents,
                is_old,
                is_regenerated,
                was_thrown_away: false,
            },
        );
    }

    fn one_in_place(&self, scratch: &Scratch, random: &mut Rng) -> Option<(Id, PathBuf)> {
        let in_place = locations(scratch)
            .into_iter()
            .filter(|(id, location)| self.by_id[id].place == *location);
        random.choice(in_place.collect::<Vec<_>>())
    }

    pub fn delete(&mut self, scratch: &Scratch, random: &mut Rng) {
        let Some((id, place)) = self.one_in_place(scratch, random) else {
            return;
        };
        fs::remove_file(place).unwrap();
        self.by_id.remove(&id);
    }

    /// Moves a file to the trash as a file manager does.
    pub fn throw_away(&mut self, scratch: &Scratch, random: &mut Rng) {
        let Some((id, place)) = self.one_in_place(scratch, random) else {
            return;
        };
        let file = self.by_id.get_mut(&id).unwrap();
        file.was_thrown_away = true;
        let year = if file.is_old { 2020 } else { 2200 };
        let record = format!("[Trash Info]\nPath=/thrown\nDeletionDate={year}-01-01T12:00:00\n");
        scratch.write(format!("{TRASH}/info/thrown{id}.trashinfo"), record);
        fs::rename(
            place,
            scratch
                .folder(format!("{TRASH}/files"))
                .join(format!("thrown{id}")),
        )
        .unwrap();
    }

    /// The place of some file, or the folder that holds it.
    pub fn some_path(&self, random: &mut Rng) -> Option<PathBuf> {
        let file = random.choice(self.by_id.values())?;
        file.place
            .ancestors()
            .nth(random.usize(..2))
            .map(Path::to_owned)
    }
}

pub fn locations(scratch: &Scratch) -> Locations {
    let tops = [OWN, PIP, UV, TRASH].map(|top| scratch.path(top));
    let entries = tops.into_iter().flat_map(WalkDir::new).flatten();
    let files = entries
        .filter(|entry| fs::read_to_string(entry.path()).is_ok_and(|text| text.starts_with(MARK)));
    let id_of = |path: &Path| {
        let modified = path.metadata().unwrap().modified().unwrap();
        modified.duration_since(UNIX_EPOCH).unwrap().subsec_micros()
    };
    files
        .map(|entry| (id_of(entry.path()), entry.into_path()))
        .collect()
}
