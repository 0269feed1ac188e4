//! The Action, the image and the other ways to install skillwire.
