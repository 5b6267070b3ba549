//! Where plugins meet other features: a project keeps its choices, and the preview serves its page's data.

use futures::future::BoxFuture;
use futures::stream::BoxStream;
use serde_json::Value;

use crate::{Id, Result};

/// What a project's folder says. It is untrusted, and gives nothing that the user has not acquired and installed.
#[derive(Default)]
pub struct PluginChoices {
    pub key: Option<Id>,
    pub enabled: Vec<Id>,
    /// Each with its `skillIds`.
    pub agents: Vec<(Id, Vec<String>)>,
}

pub trait ProjectPlugins: Send + Sync {
    fn choices(&self, project: Id) -> BoxFuture<'_, Result<PluginChoices>>;

    /// Yields whenever `choices` may give something new.
    fn changes(&self, project: Id) -> BoxFuture<'_, Result<BoxStream<'static, ()>>>;

    /// Leaves the agents' assignments as they are.
    fn enable(&self, project: Id, plugin: Id, enabled: bool) -> BoxFuture<'_, Result<()>>;

    fn assign(&self, project: Id, agent: Id, skill_id: String, assigned: bool) -> BoxFuture<'_, Result<()>>;

    /// What the server knows the project by. It is made at first use, and moves with the folder, as the id does not.
    fn key(&self, project: Id) -> BoxFuture<'_, Result<Id>>;
}

pub enum DataAction {
    List { cursor: String },
    Get { id: String },
    Put { id: String, value: Value },
    Delete { id: String },
}

pub trait PreviewData: Send + Sync {
    fn call(&self, project: Id, collection: String, action: DataAction) -> BoxFuture<'_, Result<Value>>;
}
