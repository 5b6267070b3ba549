//! The protocol of unmodified Xiaozhi robots, and the pipeline that answers them. It knows no database
//! and no vendor: the server supplies a [`Home`] for each connection, and a [`Mind`] for each turn.
//!
//! `session` follows one connection, and its `ear` decides when the user has finished. `turn` makes
//! the answer, a sentence at a time, and `mouth` sends it at the robot's pace.

mod device;
mod ear;
mod mouth;
mod protocol;
mod sentences;
mod session;
pub mod sound;
pub mod turn;

use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use serde_json::Value;
use works_wire::Problem;
use works_wire::robot::{RobotSettings, RobotTurn};

pub use device::Device;
pub use protocol::{Frame, Framing};
pub use sentences::{EMOTIONS, without_thoughts};
pub use session::converse;

pub type Result<T> = std::result::Result<T, Problem>;

/// An agent, for one turn. Each call is charged to its owner.
pub trait Mind: Send + Sync {
    fn settings(&self) -> &RobotSettings;

    fn recognise(&self, wav: Vec<u8>) -> BoxFuture<'_, Result<String>>;

    /// The `delta` of each chunk. `exchange` is this turn's messages; the persona and the history go before them.
    fn think(
        &self,
        exchange: Vec<Value>,
        tools: Vec<Value>,
    ) -> BoxFuture<'_, Result<BoxStream<'static, Result<Value>>>>;

    /// A WAV file. `None` where text alone will do.
    fn speak(&self, text: String) -> BoxFuture<'_, Result<Option<Vec<u8>>>>;

    /// Called once, however the turn ends, unless nothing was heard.
    fn record(&self, turn: RobotTurn);
}

/// The server, as one robot's connection sees it.
pub trait Home: Send + Sync {
    /// As the agent is now.
    fn mind(&self) -> BoxFuture<'_, Result<Arc<dyn Mind>>>;

    /// The silence that ends what someone says.
    fn pause(&self) -> Duration;

    /// The silence that ends the connection. A robot never stops listening by itself.
    fn patience(&self) -> Duration;

    /// Looks after the robot, and resolves when it may no longer talk.
    fn attend(&self, device: Arc<Device>) -> BoxFuture<'_, ()>;
}
