//! Where publishing meets other features: Code knows the project, and the dev browser's Chromium runs the preflight.

use std::path::PathBuf;

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

use crate::agent::OpenProjects;
use crate::plugins::ProjectPlugins;
use crate::secret::Secret;
use crate::{Id, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ProjectKind {
    Game,
    App,
    /// It has no publishing.
    #[default]
    Custom,
}

pub trait Publishable: OpenProjects + ProjectPlugins {
    fn kind(&self, project: Id) -> BoxFuture<'_, Result<ProjectKind>>;

    /// The user's own, which no work may hold.
    fn model_keys(&self) -> BoxFuture<'_, Result<Vec<Secret>>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PreflightDevice")]
pub enum Screen {
    Desktop,
    Phone,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "PreflightFinding")]
pub struct Finding {
    pub kind: FindingKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PreflightFindingKind")]
pub enum FindingKind {
    Load,
    Error,
    Resource,
    Blank,
}

#[derive(Default)]
pub struct Inspection {
    pub findings: Vec<Finding>,
    /// A PNG. A page that hangs gives none.
    pub screenshot: Option<Vec<u8>>,
}

pub trait Inspector: Send + Sync {
    /// Opens a wrapper page in a browser of its own, and judges the work in its frame. The caller removes `profile`.
    /// Dropping the future ends the browser.
    fn inspect(&self, url: Url, screen: Screen, profile: PathBuf) -> BoxFuture<'_, Result<Inspection>>;
}
