//! How features give tools to Code's agents, without knowing how agents run or how calls are judged.

use std::path::PathBuf;
use std::sync::Arc;

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::{Error, Id, Result};

/// A project of the signed-in user.
#[derive(Clone)]
pub struct OpenProject {
    pub id: Id,
    /// With every link followed.
    pub root: PathBuf,
    /// Whatever runs for the project ends with this.
    pub closed: CancellationToken,
}

pub trait OpenProjects: Send + Sync {
    fn open(&self, id: Id) -> BoxFuture<'_, Result<OpenProject>>;
}

/// The agent of a conversation. A sub-agent gets no tool from a [`Toolbox`].
pub struct Worker {
    pub project: OpenProject,
    pub conversation_id: Id,
    /// Whether the model has heard anything in it yet.
    pub has_begun: bool,
    pub agent_id: Id,
    pub agent_name: String,
    pub skill_ids: Vec<String>,
}

pub trait Toolbox: Send + Sync {
    /// Asked before each turn. The tools are dropped when it ends, with whatever they hold.
    fn offer<'a>(self: Arc<Self>, worker: &'a Worker) -> BoxFuture<'a, Offer>;

    /// A turn has ended, however it did, having changed `files`. Their paths are from the project's folder.
    fn files_changed(self: Arc<Self>, _project: OpenProject, _files: Vec<String>) -> BoxFuture<'static, ()> {
        Box::pin(async {})
    }

    /// The project has left the user's list. What was kept for it goes too.
    fn forget(self: Arc<Self>, project: Id) -> BoxFuture<'static, Result<()>>;
}

#[derive(Default)]
pub struct Offer {
    pub tools: Vec<Arc<dyn Tool>>,
    /// Why a tool that the user expects is missing.
    pub problems: Vec<Error>,
    /// Like `problems`, but offered only once.
    pub news: Vec<Error>,
    pub briefing: Option<Briefing>,
    pub skills: Vec<OfferedSkill>,
    pub extensions: Vec<Extension>,
}

impl Offer {
    pub fn failed(problem: Error) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }
}

pub struct OfferedSkill {
    pub name: String,
    pub description: String,
    /// With every link followed. The agent may read its folder without asking.
    pub file: PathBuf,
}

/// One package's Pi extensions, which run inside the agent server.
#[derive(Clone, Serialize)]
pub struct Extension {
    /// Other bytes have another.
    pub id: Id,
    pub files: Vec<PathBuf>,
    #[serde(skip)]
    pub name: String,
    /// An idle session that has it loaded ends with this, and its code with the session.
    #[serde(skip)]
    pub outdated: CancellationToken,
    /// Keeps it out of later offers, given how it failed. It blocks.
    #[serde(skip)]
    pub set_aside: Arc<dyn Fn(String) + Send + Sync>,
}

impl PartialEq for Extension {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// A section of the system prompt. One that changes between turns costs the provider's prompt cache.
pub struct Briefing {
    pub heading: &'static str,
    pub rules: &'static str,
    /// It is quoted as what cannot widen permissions.
    pub from_the_folder: String,
}

/// Work for a sub-agent outside any conversation. It reads inside the project, and has `tools`.
pub struct Errand {
    pub project_id: Id,
    pub account_id: Id,
    pub model_id: String,
    pub task: String,
    /// They are run without asking, so one that needs anything is refused.
    pub tools: Vec<Arc<dyn Tool>>,
    pub report: Box<dyn Fn(Headway) + Send + Sync>,
}

pub enum Headway {
    Step { subject: String },
    Spent { tokens: u64 },
}

pub trait Explorers: Send + Sync {
    /// Gives what the sub-agent said last. Dropping the future ends its process.
    fn explore(&self, errand: Errand) -> BoxFuture<'_, Result<String>>;
}

pub trait Tool: Send + Sync {
    /// `name`, `description` and `parameters`, for the model.
    fn definition(&self) -> Value;

    fn describe(&self, arguments: &Value) -> Description;

    /// Does nothing yet. What is judged is exactly what `run` then does.
    fn prepare(self: Arc<Self>, arguments: Value) -> BoxFuture<'static, Result<Prepared>>;
}

/// A call as the user sees it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    /// What it does, in Chinese.
    pub label: String,
    pub subject: String,
    pub input: String,
}

pub struct Prepared {
    pub need: Need,
    /// Dropping it stops the call.
    pub run: BoxFuture<'static, Result<Output>>,
}

/// What a call needs of the permission mode.
#[derive(Debug, PartialEq)]
pub enum Need {
    Nothing,
    /// As much as a write inside the project.
    Change,
    Command {
        script: String,
        reason: String,
    },
    Outside {
        /// What the user allows, and may allow for good. In Chinese, since their settings list it.
        grant: String,
        /// An allowance lapses when this changes, as when another program takes a server's name.
        identity: String,
        only_reads: bool,
        /// Whether one "allow" holds for the rest of the turn.
        lasts: bool,
    },
    /// The user's own yes, each time. No mode gives it, and none remembers it.
    Confirmation(Confirmation),
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Confirmation {
    pub title: String,
    pub facts: Vec<Fact>,
    pub warning: Option<&'static str>,
    /// The label of the button that says yes.
    pub accept: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "ConfirmationFact")]
pub struct Fact {
    pub label: &'static str,
    pub values: Vec<String>,
}

#[derive(Default)]
pub struct Output {
    pub text: String,
    /// Each with a name.
    pub pictures: Vec<(String, Vec<u8>)>,
    /// A further step of the same call, which is judged in its turn and gives the result instead.
    pub next: Option<Prepared>,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}
