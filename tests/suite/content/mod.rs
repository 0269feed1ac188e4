//! Hidden text, secrets and unattended downloads.
