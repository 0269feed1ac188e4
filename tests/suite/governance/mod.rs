//! Tripwires and the brain-first rule.
