//! Plugin packages, as the server that signs them and the host that verifies them both see them.

pub mod archive;
pub mod signature;
pub mod skill;

/// In Chinese: what is wrong with a package, and what to do next.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Flaw(pub String);
