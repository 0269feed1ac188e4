//! The one cache of facts from outside.
