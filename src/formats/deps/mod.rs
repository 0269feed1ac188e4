//! Dependency manifests and lock files, read into one model.
