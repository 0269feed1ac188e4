//! The rules of `deps/`.

mod advisory;
mod denied_package;
mod duplicate_versions;
mod inventory;
mod lock_mismatch;
mod lock_tampering;
mod loose_pin;
mod malicious_package;
mod missing_lock;
mod non_registry_source;
mod pins;
mod risky_licence;
mod subject;
mod undeclared_import;
mod unmaintained;
mod unstable_version;
mod unused_dependency;
mod weak_integrity;
mod wide_range;

pub(crate) use self::inventory::describe;
use crate::checks::Rule;

pub(crate) const RULES: &[&Rule] = &[
    &advisory::RULE,
    &malicious_package::RULE,
    &lock_tampering::RULE,
    &denied_package::RULE,
    &non_registry_source::RULE,
    &risky_licence::RULE,
    &lock_mismatch::RULE,
    &wide_range::RULE,
    &loose_pin::RULE,
    &missing_lock::RULE,
    &weak_integrity::RULE,
    &unstable_version::RULE,
    &duplicate_versions::RULE,
    &unmaintained::RULE,
    &unused_dependency::RULE,
    &undeclared_import::RULE,
];
