//! Plugin packages, as the server that signs them and the host that verifies them both see them.

pub mod archive;
pub mod signature;
pub mod skill;
