//! What reports, `skillwire pin` and `skillwire test` say about pinned skills.

pub(crate) mod pin;
pub(crate) mod pinned;
pub(crate) mod skill_test;
