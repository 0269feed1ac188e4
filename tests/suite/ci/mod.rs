//! `skillwire ci` against a stand-in for GitHub.
