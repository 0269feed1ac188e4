//! `skillwire pin`: writes a pin, or moves one together with its citations.

use super::skill_argument;
use crate::checks::content::Mask;
use crate::checks::drift::{PinRequest, PinSkills, Pinned, SkillPath, move_pin};
use crate::checks::lookup::Lookup;
use crate::config;
use crate::model::error::{Error, Result};
use crate::repo::Workspace;

/// The result quotes the skill, so it comes with the mask for the skill's secrets.
pub(crate) fn pin(workspace: &Workspace, request: &PinRequest<'_>) -> Result<(Pinned, Mask)> {
    let tree = workspace.working_tree()?;
    let config = config::load(request.config, &tree)?;
    let dir = match skill_argument::resolve(workspace, &tree, &config, request.skill)? {
        SkillPath::Package(dir) => dir,
        SkillPath::Hollow { cause, .. } => {
            return Err(Error::Usage(format!(
                "{cause} Give the directory of one skill."
            )));
        }
    };
    let unit = skill_argument::load(&tree, &dir)?;
    let (skill, mask) = (
        skill_argument::skill(&unit, &dir)?,
        Mask::knowing(&unit.sources),
    );
    let lookup = Lookup::new(&request.lookups, &config, &tree, None);
    let pinned = move_pin(
        workspace,
        &tree,
        &lookup,
        (&unit, skill),
        &dir,
        request,
        &PinSkills {
            load: skill_argument::load,
            all: &|| skill_argument::all(&tree),
        },
    )?;
    Ok((pinned, mask))
}
