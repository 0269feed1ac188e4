//! Checks of a Python project's code.

use crate::scorecard::check::Group::{CodeQuality, P4, P6};
use crate::scorecard::check::Judge::Source;
use crate::scorecard::check::Status::Fail;
use crate::scorecard::check::{Check, Outcome};
use crate::scorecard::project::Ecosystem::Python;
use crate::scorecard::project::Project;
use crate::scorecard::signs::Sign;

pub(super) const CHECKS: &[Check] = &[
    Check::new(
        "p4-sys-exit",
        "Exits only from its entry point",
        P4,
        Source(Python, sys_exit),
    ),
    Check::new(
        "p6-no-color",
        "Reads NO_COLOR",
        P6,
        Source(Python, no_color),
    )
    .covers(&["p6-must-no-color"]),
    Check::new(
        "code-bare-except",
        "Has no bare except",
        CodeQuality,
        Source(Python, bare_except),
    ),
];

fn sys_exit(project: &Project) -> Outcome {
    project.forbids(
        Sign::ExitOutsideMain,
        Fail,
        "`sys.exit` is called outside the `__main__` guard",
    )
}

fn no_color(project: &Project) -> Outcome {
    Outcome::warn_unless(
        project.shows(Sign::NoColor),
        "the code never reads `NO_COLOR`",
    )
}

fn bare_except(project: &Project) -> Outcome {
    project.forbids(
        Sign::BareExcept,
        Fail,
        "`except:` names no type, so it also catches Ctrl-C and exits",
    )
}
