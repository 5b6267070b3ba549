//! Starting a memory and keeping it true: pmem's commands other than its questions.

mod distill;
mod git;
mod init;
pub mod integration;
mod migrate;
mod status;
mod update;
mod verify;

pub use distill::{Distillation, Split};
pub use init::Start;
pub use migrate::Migration;
pub use status::Status;
pub use update::{Suggestion, Suggestions};
pub use verify::{Issue, Verdict};
