//! `skillwire generate`: the reference pages and schemas that follow from the code.

mod files_page;
mod matrix;
mod rules_page;

use std::path::Path;
use std::{fs, io};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use crate::checks::settings::Config;
use crate::model::error::{Error, Result};
use crate::model::inventory::Inventory;
use crate::model::report::Report;
use crate::scorecard::Scorecard;
use crate::system::atomic;
use crate::text::json;
use crate::text::phrase::code;

/// Every generated file holds this, which tells it from a file of the user's own.
const MARK: &str = "skillwire generate";
const NOTICE: &str = "Written by `skillwire generate`. Do not edit.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Artifact {
    /// rules.md
    Rules,
    /// files.md
    Files,
    /// coverage-matrix.md and coverage-matrix.json
    CoverageMatrix,
    /// JSON Schemas of the configuration, the report, the inventory and the scorecard, in schemas/
    Schemas,
}

struct Output {
    artifact: Artifact,
    name: &'static str,
    content: fn() -> String,
}

const OUTPUTS: [Output; 8] = [
    Output {
        artifact: Artifact::Rules,
        name: "rules.md",
        content: rules_page::markdown,
    },
    Output {
        artifact: Artifact::Files,
        name: "files.md",
        content: files_page::markdown,
    },
    Output {
        artifact: Artifact::CoverageMatrix,
        name: "coverage-matrix.md",
        content: matrix::markdown,
    },
    Output {
        artifact: Artifact::CoverageMatrix,
        name: "coverage-matrix.json",
        content: matrix::json,
    },
    Output {
        artifact: Artifact::Schemas,
        name: "schemas/config.schema.json",
        content: || schema::<Config>(SchemaSettings::draft07()),
    },
    Output {
        artifact: Artifact::Schemas,
        name: "schemas/report.schema.json",
        content: output_schema::<Report>,
    },
    Output {
        artifact: Artifact::Schemas,
        name: "schemas/inventory.schema.json",
        content: output_schema::<Inventory>,
    },
    Output {
        artifact: Artifact::Schemas,
        name: "schemas/scorecard.schema.json",
        content: output_schema::<Scorecard>,
    },
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Current,
    Stale,
    Missing,
    Written,
}

#[derive(Debug, Serialize)]
pub(crate) struct File {
    /// Below the output directory.
    pub(crate) path: &'static str,
    pub(crate) state: State,
    #[serde(skip)]
    content: String,
}

/// How the files in `dir` stand against what would be generated. No artifacts means all.
pub(crate) fn survey(dir: &Path, artifacts: &[Artifact]) -> Result<Vec<File>> {
    let survey = |output: &Output| {
        let content = (output.content)();
        let state = match read(&dir.join(output.name))? {
            None => State::Missing,
            Some(found) if found.trim_end().lines().eq(content.trim_end().lines()) => {
                State::Current
            }
            Some(_) => State::Stale,
        };
        Ok(File {
            path: output.name,
            state,
            content,
        })
    };
    OUTPUTS
        .iter()
        .filter(|it| artifacts.is_empty() || artifacts.contains(&it.artifact))
        .map(survey)
        .collect()
}

/// Refuses to replace a file in a directory that holds nothing generated: it is the user's own.
pub(crate) fn ensure_ours(dir: &Path, files: &[File]) -> Result<()> {
    let is_marked = |output: &Output| {
        read(&dir.join(output.name)).is_ok_and(|it| it.is_some_and(|text| text.contains(MARK)))
    };
    match files.iter().find(|file| file.state == State::Stale) {
        Some(file) if !OUTPUTS.iter().any(is_marked) => Err(Error::Usage(format!(
            "{} was not written by skillwire. Choose another --out-dir, or replace it with --force.",
            code(&dir.join(file.path).to_string_lossy())
        ))),
        _ => Ok(()),
    }
}

pub(crate) fn write(dir: &Path, files: &mut [File]) -> Result<()> {
    for file in files.iter_mut().filter(|file| file.state != State::Current) {
        let path = dir.join(file.path);
        atomic::replace(&path, file.content.as_bytes())
            .map_err(|error| failure("write", &path, &error))?;
        file.state = State::Written;
    }
    Ok(())
}

fn read(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(String::from_utf8_lossy(&bytes).into_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(failure("read", path, &error)),
    }
}

fn failure(action: &str, path: &Path, error: &io::Error) -> Error {
    Error::Analysis(format!(
        "cannot {action} {}: {error}. Choose another --out-dir.",
        code(&path.to_string_lossy())
    ))
}

/// In what skillwire writes, a key that may be null is still required.
fn output_schema<T: JsonSchema>() -> String {
    schema::<T>(SchemaSettings::draft07().for_serialize())
}

/// Draft 7 is the one that editors' TOML and JSON tools all read.
fn schema<T: JsonSchema>(settings: SchemaSettings) -> String {
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("$comment".to_owned(), NOTICE.into());
    json::document(&schema)
}
