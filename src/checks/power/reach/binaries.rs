//! The files of a unit that hold code which a reviewer cannot read.

use super::access::{Access, AccessKind};
use crate::model::files::{Files, ReadError};
use crate::model::unit::Unit;
use crate::syntax::limits;
use crate::text::digest::sha256;
use crate::text::paths;
use crate::text::phrase::lists;

/// How the formats of executables and of archives start: ELF, Mach-O, Windows, WebAssembly, Java, Lua and Android;
/// then zip, 7z, RAR, `ar`, RPM, cabinet, xar and cpio.
const SIGNATURES: [&[u8]; 19] = [
    b"\x7fELF",
    b"\xfe\xed\xfa\xce",
    b"\xfe\xed\xfa\xcf",
    b"\xce\xfa\xed\xfe",
    b"\xcf\xfa\xed\xfe",
    b"MZ",
    b"\0asm",
    b"\xca\xfe\xba\xbe",
    b"\x1bLua",
    b"dex\n",
    b"PK\x03\x04",
    b"PK\x05\x06",
    b"7z\xbc\xaf",
    b"Rar!",
    b"!<arch>",
    b"\xed\xab\xee\xdb",
    b"MSCF",
    b"xar!",
    b"070701",
];
/// Where a tar file says that it is one.
const TAR_MARK: std::ops::Range<usize> = 257..262;

/// Compression hides what these are, or they are too large to look into.
const BY_NAME: &str =
    "pyc pyo tar tgz txz tbz2 zip jar whl 7z rar exe dll so dylib node wasm dmg msi";
/// Documents and data that are stored as zip files.
const DOCUMENTS: &str = "docx dotx xlsx xltx pptx potx vsdx odt ods odp epub pages numbers key sketch npz kmz pbix usdz";

const TEST_FOLDERS: &str = "test tests __tests__ fixtures __fixtures__ testdata evals";

/// How much of a text is searched for a NUL.
const PROBE_BYTES: usize = 512;

/// The paths that may be such files. Some of them pass for text, by their name or by their bytes.
pub(super) fn candidates(unit: &Unit) -> impl Iterator<Item = &str> {
    let has_a_nul = |text: &str| text.bytes().take(PROBE_BYTES).any(|byte| byte == 0);
    let texts = unit.sources.iter().filter(move |it| has_a_nul(&it.text));
    let all = unit.binaries.iter().chain(texts.map(|it| &it.path));
    all.map(String::as_str).filter(|path| {
        let folders = paths::parent(paths::below(&unit.root, path).unwrap_or_default());
        !folders.split('/').any(|folder| lists(TEST_FOLDERS, folder))
    })
}

pub(super) fn access(unit: &Unit, path: &str) -> Access {
    let inside = paths::below(&unit.root, path).filter(|it| !it.is_empty());
    Access::new(AccessKind::Binary, inside.unwrap_or(path))
}

/// What tells the file's content from any other, if it is an executable, an archive or bytecode.
pub(super) fn identity(files: &dyn Files, path: &str) -> Option<String> {
    let real = files.file_at(path).ok()?;
    let name = paths::name(path).to_ascii_lowercase();
    let extension = paths::extension(&name).unwrap_or_default();
    let is_named_so = lists(BY_NAME, extension) || name.contains(".tar.");
    match files.raw(&real, limits::TEXT_FILE_BYTES) {
        Ok(bytes) => {
            let is_python = bytes.get(2..4) == Some(b"\r\n");
            let is_marked = SIGNATURES.iter().any(|it| bytes.starts_with(it))
                || bytes.get(TAR_MARK) == Some(b"ustar");
            let is_document = lists(DOCUMENTS, extension) && bytes.starts_with(b"PK");
            (is_named_so || is_python || (is_marked && !is_document)).then(|| sha256([bytes]))
        }
        Err(ReadError::TooLarge { .. }) if is_named_so || may_be_a_program(files, &real) => {
            Some(files.stored_id(&real).unwrap_or(real))
        }
        Err(_) => None,
    }
}

/// For a file that is too large to look into.
fn may_be_a_program(files: &dyn Files, path: &str) -> bool {
    match paths::extension(path) {
        Some(extension) if extension.chars().all(char::is_alphabetic) => {
            extension == "bin" && files.is_executable(path)
        }
        // What follows the dot of `tool-1.2-linux` is no extension.
        Some(extension) => extension.len() > 5 || files.is_executable(path),
        None => true,
    }
}
