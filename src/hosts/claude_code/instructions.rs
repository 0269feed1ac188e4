//! Claude Code's instruction files.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::importing::{self, Importing};
use crate::hosts::common::instructions;
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::imports::Surrounding;
use crate::syntax::limits::MIB;
use crate::text::paths;

const MOST_BYTES: usize = 4 * MIB as usize;

pub(super) const MEMORY: HostFile = HostFile::instructions("CLAUDE.md", read);
pub(super) const AGENTS: HostFile = HostFile::instructions("AGENTS.md", read_as_fallback).visited();
pub(super) const MISNAMED_RULE: HostFile =
    HostFile::instructions(".claude/rules/**/*.mdc", |file| {
        instructions::misnamed(file, ".md")
    })
    .stray();
pub(super) const OUTPUT_STYLES: HostFile =
    HostFile::text("output-styles/**/*.md", Kind::Instructions);

const IMPORTING: Importing = Importing {
    depth: Some(4),
    leaves_the_project: true,
    takes: |import| import.surrounding == Surrounding::Prose && import.before != Some('('),
    takes_paths_from_the_top: false,
};

fn read(file: &mut FileReader<'_>) {
    read_with(file, IMPORTING);
}

fn read_with(file: &mut FileReader<'_>, importing: Importing) {
    if file.source.text.len() > MOST_BYTES {
        let (what, host) = ("The file is larger than 4 MiB.", file.host.name());
        file.object(
            Ground::Cut,
            file.top(),
            what,
            Response::drops("skip[s] all of it"),
        )
        .about(host)
        .help("Split it, or move what is only for look-up elsewhere.");
    }
    importing::follow(file, importing);
}

/// Such a file is written for hosts that have no imports, so a path from the top is one for the agent to open.
fn read_as_fallback(file: &mut FileReader<'_>) {
    let is_blank = |name: &&str| {
        let text = file.files.text(&paths::join(file.root(), name));
        text.is_ok_and(|source| source.slice(source.content()).trim().is_empty())
    };
    let own = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
    let rivals: Vec<_> = own.into_iter().filter(|name| !is_blank(name)).collect();
    if rivals
        .iter()
        .any(|name| importing::is_imported_by(file, name, IMPORTING))
    {
        read(file);
    } else if !instructions::give_way(file, &rivals, true) {
        read_with(
            file,
            Importing {
                takes_paths_from_the_top: true,
                ..IMPORTING
            },
        );
    }
}
