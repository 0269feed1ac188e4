//! Git objects for the fuzz targets, and snapshots that lie wholly in memory.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use git2::{IndexEntry, IndexTime, ObjectType, Oid};

use super::listing::Listings;
use super::{Change, Objects, Overlay, Snapshot, index_file};
use crate::model::files::Files;

/// Reads `data` as a tree, and as a commit.
pub(crate) fn objects(data: &[u8]) {
    let dir = tempfile::tempdir().expect("a temporary directory");
    let [tree, commit] =
        [ObjectType::Tree, ObjectType::Commit].map(|kind| write_loose(dir.path(), kind, data));
    let objects = Objects::open(&[dir.path()]).expect("the directory exists");

    let parents = objects
        .headers(&commit.to_string(), "parent")
        .expect("the commit exists");
    assert!(parents.iter().all(|parent| !parent.contains('\n')));

    let entries = Snapshot::of_commit(objects.clone(), "", tree).list("");
    // A tree that cannot be read must not pass for an empty one.
    assert_eq!(
        objects.intact().is_ok(),
        data.is_empty() || !entries.is_empty()
    );
    assert!(entries.is_sorted_by(|a, b| a.name < b.name));
    assert!(
        entries
            .iter()
            .all(|entry| !matches!(&*entry.name, "" | "." | "..") && !entry.name.contains('/'))
    );
}

/// Reads `data` as what follows the signature of an index.
pub(crate) fn index(data: &[u8]) {
    let _ = index_file::parse(&[b"DIRC", data].concat(), index_file::SHA1_BYTES);
}

/// libgit2 refuses to write a malformed object. The reader trusts a name, so any will do.
fn write_loose(dir: &Path, kind: ObjectType, data: &[u8]) -> Oid {
    let id = Oid::hash_object(ObjectType::Blob, kind.str().as_bytes()).expect("any blob has an id");
    let name = id.to_string();
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::none());
    let written = write!(packed, "{kind} {}\0", data.len())
        .and_then(|()| packed.write_all(data))
        .and_then(|()| fs::create_dir_all(dir.join(&name[..2])))
        .and_then(|()| fs::write(dir.join(&name[..2]).join(&name[2..]), packed.finish()?));
    written.expect("the directory takes a file");
    id
}

pub(crate) fn snapshot<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Snapshot {
    let files: Overlay = files
        .into_iter()
        .map(|(path, bytes)| (path.to_owned(), Some(bytes.to_vec())))
        .collect();
    // An overlay makes no directories, so an index of the same paths lies below it.
    let entry = |path: &String| IndexEntry {
        ctime: IndexTime::new(0, 0),
        mtime: IndexTime::new(0, 0),
        dev: 0,
        ino: 0,
        mode: 0o100644,
        uid: 0,
        gid: 0,
        file_size: 0,
        id: Oid::ZERO_SHA1,
        flags: 0,
        flags_extended: 0,
        path: path.clone().into_bytes(),
    };
    let objects = Objects::open(&[] as &[&Path]).expect("an empty object database");
    Snapshot::of_index(objects, Listings::of(files.keys().map(entry))).overlaid(files)
}

/// The change between two snapshots that differ only at `path`.
pub(crate) fn change(base: Snapshot, head: Snapshot, path: &str) -> Change {
    Change::of_paths(base, head, vec![path.to_owned()])
}
