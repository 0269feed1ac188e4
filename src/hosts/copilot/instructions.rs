//! Copilot's instruction files, and the prompt files of VS Code.

use super::permission;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::importing::{self, Importing};
use crate::hosts::common::{instructions, tools};
use crate::model::grant::Decision;
use crate::model::unit::Kind;
use crate::syntax::Node;
use crate::syntax::imports::Surrounding;
use crate::text::paths;

pub(super) const MAIN: HostFile =
    HostFile::instructions(".github/copilot-instructions.md", |file| {
        importing::follow(file, IMPORTING)
    });

/// One with no imports.
pub(super) const SCOPED: HostFile = HostFile::text(
    ".github/instructions/**/*.instructions.md",
    Kind::Instructions,
);

pub(super) const MISNAMED: HostFile =
    HostFile::instructions(".github/instructions/**/*.md", |file| {
        instructions::misnamed(file, ".instructions.md")
    })
    .except(|path| path.ends_with(".instructions.md"))
    .stray();

pub(super) const PROMPTS: HostFile = HostFile::new(
    ".github/prompts/**/*.prompt.md",
    Kind::Command,
    Syntax::LooseFrontmatter,
    prompt,
);

/// Workflows often keep their prompts there too, so only one with a prompt file's frontmatter is taken for misnamed.
pub(super) const MISNAMED_PROMPTS: HostFile = HostFile::new(
    ".github/prompts/*.md",
    Kind::Instructions,
    Syntax::LooseFrontmatter,
    |file| match ["agent", "mode", "tools"]
        .iter()
        .any(|key| file.tree.get(key).is_some())
    {
        true => instructions::misnamed(file, ".prompt.md"),
        false => file.pass_over("its name does not end in `.prompt.md`"),
    },
)
.except(|path| path.ends_with(".prompt.md"))
.stray();

const IMPORTING: Importing = Importing {
    takes: |import| {
        import.surrounding != Surrounding::TildeFence
            && import.before.is_none_or(|before| before == '(')
            && import.after != Some('#')
            && paths::extension(&import.path).is_some()
    },
    ..Importing::LOOSE
};

/// Its `tools` take the place of the agent's.
fn prompt(file: &mut FileReader<'_>) {
    let of_agent = agents_fields(file);
    let fields = file
        .fields()
        .of_part(of_agent.as_ref().unwrap_or(file.tree), file.top());
    let listed = tools::list(&fields, "tools", Decision::Approve, permission::parse);
    file.grants.tools = Some(tools::toolset(&fields, listed));
}

/// The fields of the project's agent that a prompt with no `tools` names, all placed at that name.
fn agents_fields(file: &FileReader<'_>) -> Option<Node> {
    let named = file
        .tree
        .get("agent")
        .filter(|_| file.tree.get("tools").is_none())?;
    let stem = paths::join(file.root(), &format!(".github/agents/{}", named.as_str()?));
    let mut candidates = [".agent.md", ".md"]
        .into_iter()
        .map(|ending| format!("{stem}{ending}"));
    let (_, tree) = candidates.find_map(|path| PROMPTS.peek(file.files, &path))?;
    let mut fields = Node::clone(&tree);
    fields.place(&|_| named.span);
    Some(fields)
}
