//! Lock files and other pins of installed skills.
