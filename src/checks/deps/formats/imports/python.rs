//! `import` statements in Python, and the distributions that provide their modules.

use super::Import;
use crate::checks::deps::formats::python::normalise;
use crate::syntax::script::lexer;
use crate::syntax::{Source, Span};

/// Modules whose distribution has a name that no rule would find.
const DISTRIBUTIONS: &[(&str, &str)] = &[
    ("Bio", "biopython"),
    ("Crypto", "pycryptodome"),
    ("MySQLdb", "mysqlclient"),
    ("OpenSSL", "pyopenssl"),
    ("PIL", "pillow"),
    ("attr", "attrs"),
    ("bs4", "beautifulsoup4"),
    ("bson", "pymongo"),
    ("cv2", "opencv"),
    ("dns", "dnspython"),
    ("fitz", "pymupdf"),
    ("git", "gitpython"),
    ("google", "protobuf"),
    ("googleapiclient", "google-api-python-client"),
    ("grpc", "grpcio"),
    ("mpl_toolkits", "matplotlib"),
    ("pkg_resources", "setuptools"),
    ("psycopg2", "psycopg2-binary"),
    ("skimage", "scikit-image"),
    ("sklearn", "scikit-learn"),
    ("win32com", "pywin32"),
];

pub(crate) fn is_standard(top_module: &str) -> bool {
    top_module.starts_with('_')
        || include_str!("python_stdlib.txt")
            .split_ascii_whitespace()
            .any(|known| known == top_module)
}

/// The stems under which a distribution that provides `top_module` may go.
pub(crate) fn stems_of_module(top_module: &str) -> Vec<String> {
    let listed = DISTRIBUTIONS
        .iter()
        .filter(|(module, _)| *module == top_module)
        .map(|&(_, name)| name.to_owned());
    listed.chain([normalise(top_module)]).collect()
}

/// The stems of a distribution's name: itself, each of its words, and those without a `py`. `yaml` is in
/// `pyyaml`, and `dotenv` in `python-dotenv`.
pub(crate) fn stems_of_distribution(name: &str) -> Vec<&str> {
    let whole = [
        name,
        name.trim_start_matches("python-"),
        name.trim_end_matches("-python"),
    ];
    let stems = whole.into_iter().chain(name.split('-'));
    stems
        .flat_map(|stem| {
            [
                stem,
                stem.trim_start_matches("py"),
                stem.trim_end_matches("py"),
            ]
        })
        .collect()
}

/// The top-level modules that are imported. An indented import may be guarded, and counts as optional.
pub(crate) fn imports(source: &Source) -> Vec<Import> {
    let lines = lexer::python(source).lines.into_iter();
    let imported = lines.flat_map(|line| {
        modules(line.trim_start()).map(|module| Import {
            name: module.to_owned(),
            optional: line.starts_with([' ', '\t']),
            span: Span::of(module, &source.text),
        })
    });
    imported.collect()
}

fn modules(line: &str) -> impl Iterator<Item = &str> {
    let statement = line.split(['#', ';']).next().unwrap_or(line);
    let listed = match statement
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import"))
    {
        Some((module, _)) => module,
        None => statement.strip_prefix("import ").unwrap_or_default(),
    };
    let tops = listed
        .split(',')
        .filter_map(|module| module.trim().split(['.', ' ']).next());
    tops.filter(|top| !top.is_empty() && top.chars().all(|c| c.is_alphanumeric() || c == '_'))
}
