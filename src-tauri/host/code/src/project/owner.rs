//! What a project gets from whoever opened it, and never from its own folder.

use std::sync::Arc;

use makelore_kernel::account::ObservationSink;
use makelore_kernel::secret::Secret;
use makelore_kernel::{Id, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::registry::Registry;
use crate::models::{ModelAccounts, ModelChoice};
use crate::runtime::ModelSpec;
use crate::tools::PermissionMode;

/// The project and the conversation that are on screen.
pub type Viewing = Arc<Mutex<Option<(Id, Id)>>>;

pub enum Owner {
    User {
        project_id: Id,
        models: Arc<ModelAccounts>,
        registry: Arc<Registry>,
        viewing: Viewing,
        observations: Arc<dyn ObservationSink>,
    },
    CommandLine(Box<ModelSpec>),
}

/// What agents may do in a project without asking.
#[derive(Clone, Default)]
pub struct Trust {
    pub mode: PermissionMode,
    /// Each is matched whole, so allowing one allows nothing that is added to it.
    pub allowed_commands: Vec<String>,
    pub allowed_tools: Vec<AllowedTool>,
}

/// A website or an MCP tool, as `Need::Outside` names it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AllowedTool {
    pub grant: String,
    pub identity: String,
}

impl Owner {
    pub fn is_user(&self) -> bool {
        matches!(self, Self::User { .. })
    }

    pub async fn model(&self, choice: Option<&ModelChoice>) -> Result<ModelSpec> {
        match self {
            Self::User { models, .. } => models.resolve(choice).await,
            Self::CommandLine(model) => Ok((**model).clone()),
        }
    }

    pub async fn gateway_token(&self) -> Result<Option<Secret>> {
        match self {
            Self::User { models, .. } => models.gateway.token().await,
            Self::CommandLine(_) => Ok(None),
        }
    }

    pub async fn turn_failed(&self) {
        if let Self::User { models, .. } = self {
            models.gateway.doubt().await;
        }
    }

    pub fn is_viewing(&self, conversation: &Id) -> bool {
        match self {
            Self::User { project_id, viewing, .. } => viewing
                .lock()
                .as_ref()
                .is_some_and(|(project, viewed)| project == project_id && viewed == conversation),
            Self::CommandLine(_) => true,
        }
    }

    pub async fn save_trust(&self, trust: Trust) -> Result<()> {
        match self {
            Self::User { project_id, registry, .. } => registry.save_trust(project_id.clone(), trust).await,
            Self::CommandLine(_) => Ok(()),
        }
    }
}
