//! An open project: its agents, its conversations and what runs in it.

mod agents;
pub mod catalog;
mod folder;
pub mod from_zip;
pub mod kind;
pub mod lifecycle;
mod owner;
mod plugins;
mod records;
pub mod registry;
pub mod versioned;

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use futures::StreamExt;
use futures::stream::BoxStream;
use makelore_kernel::agent::OpenProject;
use makelore_kernel::bridge::latest;
use makelore_kernel::lease::Lease;
use makelore_kernel::publishing::ProjectKind;
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::Engine;
use crate::changes::Scanner;
use crate::conversation::{Activity, Conversation};
use crate::models::ModelChoice;
use crate::runtime::ModelSpec;
use crate::tools::PermissionMode;
pub use agents::Agent;
pub use catalog::Listing;
pub use folder::ProjectFolder;
pub use owner::{AllowedTool, Owner, Trust, Viewing};
use records::{Record, Records};

#[derive(Serialize, TS)]
pub struct ConversationSummary {
    #[serde(flatten)]
    listing: Listing,
    activity: Activity,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Project")]
pub struct ProjectView {
    id: Id,
    name: String,
    path: String,
    kind: ProjectKind,
    permission: PermissionMode,
    allowed_commands: Vec<String>,
    allowed_tools: Vec<String>,
    agents: Vec<Agent>,
    /// Newest first.
    conversations: Vec<ConversationSummary>,
    /// What could not be read, and was left untouched.
    problems: Vec<Error>,
}

pub struct Project {
    pub folder: ProjectFolder,
    pub engine: Arc<Engine>,
    pub owner: Owner,
    trust: Mutex<Trust>,
    /// Keeps changes of trust in order.
    saving_trust: tokio::sync::Mutex<()>,
    /// Signalled when we change what `view` gives.
    pub changes: watch::Sender<()>,
    /// Two conversations may edit one file; taking turns keeps both edits.
    pub file_turn: Mutex<()>,
    /// What each conversation's commands left running. It ends at an abort, or with the project.
    pub background_jobs: Mutex<HashMap<Id, Vec<Lease>>>,
    /// Once cancelled, its streams have ended and no run starts.
    pub closed: CancellationToken,
    /// A conversation is in memory only while it is watched, runs, or keeps a warm session.
    conversations: Mutex<HashMap<Id, Weak<Conversation>>>,
    /// It holds files' contents, and so lives only as long as one of the project's sessions does.
    scanner: Mutex<Weak<Scanner>>,
}

impl Project {
    pub fn new(engine: Arc<Engine>, folder: ProjectFolder, owner: Owner, trust: Trust) -> Arc<Self> {
        Arc::new(Self {
            folder,
            engine,
            trust: Mutex::new(trust),
            saving_trust: ().into(),
            changes: watch::Sender::new(()),
            file_turn: Mutex::default(),
            background_jobs: Mutex::default(),
            closed: CancellationToken::new(),
            owner,
            conversations: Mutex::default(),
            scanner: Mutex::default(),
        })
    }

    pub fn scanner(&self) -> Arc<Scanner> {
        let mut shared = self.scanner.lock();
        let scanner = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&scanner);
        scanner
    }

    /// Runs `work` on the folder, off the async threads.
    pub async fn on_disk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&ProjectFolder) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let folder = self.folder.clone();
        blocking(move || work(&folder)).await
    }

    /// Like `on_disk`, for work that changes the view.
    pub async fn change<T: Send + 'static>(
        &self,
        work: impl FnOnce(&ProjectFolder) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let result = self.on_disk(work).await?;
        self.changes.send_replace(());
        Ok(result)
    }

    /// As other features see it. `None` on the command line, which has none of them.
    pub fn as_open(&self) -> Option<OpenProject> {
        let Owner::User { project_id, .. } = &self.owner else { return None };
        Some(OpenProject {
            id: project_id.clone(),
            root: self.folder.root().to_owned(),
            closed: self.closed.clone(),
        })
    }

    pub fn trust(&self) -> Trust {
        self.trust.lock().clone()
    }

    pub async fn change_trust(&self, change: impl FnOnce(&mut Trust)) -> Result<()> {
        let _in_order = self.saving_trust.lock().await;
        let mut trust = self.trust();
        change(&mut trust);
        trust.allowed_commands.sort();
        trust.allowed_commands.dedup();
        trust.allowed_tools.sort();
        trust.allowed_tools.dedup();
        self.owner.save_trust(trust.clone()).await?;
        *self.trust.lock() = trust;
        self.changes.send_replace(());
        Ok(())
    }

    /// Yields whenever `view` may give something new, whoever changed it.
    pub fn view_changes(&self) -> BoxStream<'static, ()> {
        let folders = vec![self.folder.root().to_owned(), self.folder.root().join(".makelore")];
        let shown = [&folders[..], &[folders[1].join(Agent::FILE), folders[1].join(Listing::FILE)]].concat();
        let outside = crate::watch::changes(&self.engine.kernel.leases, folders, move |path| {
            shown.iter().any(|shown| shown == path)
        });
        futures::stream::select(latest(self.changes.subscribe()), outside)
            .take_until(self.closed.clone().cancelled_owned())
            .boxed()
    }

    pub async fn view(&self, id: Id) -> Result<ProjectView> {
        let read = |folder: &ProjectFolder| {
            folder.check_present()?;
            let mut problems = Vec::new();
            let (agents, listings) =
                (Records::read(folder, &mut problems), catalog::all(folder, &mut problems));
            problems.dedup();
            // A file that cannot be read is among the problems already.
            Ok((kind::of(folder).unwrap_or_default(), agents, listings, problems))
        };
        let (kind, agents, listings, problems) = self.on_disk(read).await.inspect_err(|error| {
            if error.code == ErrorCode::ProjectMissing {
                self.stop_work();
            }
        })?;
        let Trust { mode: permission, allowed_commands, allowed_tools } = self.trust();
        let mut allowed_tools: Vec<_> = allowed_tools.into_iter().map(|tool| tool.grant).collect();
        allowed_tools.dedup();
        Ok(ProjectView {
            id,
            name: registry::name_of(self.folder.root()),
            path: self.folder.root().display().to_string(),
            kind,
            permission,
            allowed_commands,
            allowed_tools,
            agents,
            conversations: listings.into_iter().map(|listing| self.summary(listing)).collect(),
            problems,
        })
    }

    /// The screen for a missing folder has no way to stop anything.
    fn stop_work(&self) {
        let conversations: Vec<_> = self.conversations.lock().values().filter_map(Weak::upgrade).collect();
        let is_at_work =
            |conversation: &&Arc<Conversation>| !matches!(conversation.activity(), Activity::Idle);
        conversations.iter().filter(is_at_work).for_each(|conversation| conversation.abort());
        self.background_jobs.lock().clear();
    }

    fn summary(&self, mut listing: Listing) -> ConversationSummary {
        listing.title = listing.shown_title();
        let activity =
            self.in_memory(&listing.id).map_or(Activity::Idle, |conversation| conversation.activity());
        ConversationSummary { listing, activity }
    }

    /// A removed agent's conversations stay.
    pub async fn save_agents(&self, save: Vec<Agent>, remove: Vec<Id>) -> Result<()> {
        let save = save.into_iter().map(Agent::validated).collect::<Result<Vec<_>>>()?;
        self.change(move |folder| {
            Records::<Agent>::update(folder, |agents| {
                remove.iter().for_each(|id| agents.remove(id));
                save.iter().try_for_each(|agent| agents.put(agent))
            })
        })
        .await
    }

    pub async fn set_damaged_files_aside(&self) -> Result<()> {
        self.change(|folder| {
            Records::<Agent>::set_aside_if_damaged(folder)
                .and(Records::<Listing>::set_aside_if_damaged(folder))
        })
        .await
    }

    /// Creating the same id again returns the first one.
    pub async fn create_conversation(&self, id: Id, agent_id: Id) -> Result<ConversationSummary> {
        let create = move |folder: &ProjectFolder| {
            let model = if agent_id == catalog::default_agent_id() {
                None
            } else {
                let gone = Error::new(ErrorCode::NotFound, "找不到这个智能体。请先在项目设置里保存它。");
                Records::<Agent>::load(folder)?.get(&agent_id).ok_or(gone)?.model
            };
            Records::<Listing>::update(folder, |listings| {
                let listing = listings.get(&id).unwrap_or_else(|| Listing::new(id, agent_id, model));
                listings.put(&listing).map(|()| listing)
            })
        };
        Ok(self.summary(self.change(create).await?))
    }

    pub async fn update_listing(
        &self,
        id: Id,
        change: impl FnOnce(&mut Listing) + Send + 'static,
    ) -> Result<Listing> {
        self.change(move |folder| catalog::update(folder, &id, change)).await
    }

    /// The agent of a conversation, if it has one, and its model.
    pub async fn cast(&self, conversation: Id) -> Result<(Option<Agent>, ModelSpec)> {
        let read = move |folder: &ProjectFolder| -> Result<(Option<Agent>, Option<ModelChoice>)> {
            let listing = catalog::find(folder, &conversation)?;
            let is_default = listing.agent_id == catalog::default_agent_id();
            let agent =
                if is_default { None } else { Records::<Agent>::load(folder)?.get(&listing.agent_id) };
            Ok((agent, listing.model))
        };
        let (agent, choice) = self.on_disk(read).await?;
        Ok((agent, self.owner.model(choice.as_ref()).await?))
    }

    pub async fn delete_conversation(&self, id: Id) -> Result<()> {
        self.background_jobs.lock().remove(&id);
        let doomed = id.clone();
        let delete = self.change(move |folder| lifecycle::delete(folder, &doomed));
        match self.in_memory(&id) {
            Some(conversation) => conversation.close_to_delete(delete).await?,
            None => delete.await?,
        }
        self.conversations.lock().remove(&id);
        Ok(())
    }

    fn in_memory(&self, id: &Id) -> Option<Arc<Conversation>> {
        self.conversations.lock().get(id).and_then(Weak::upgrade)
    }

    pub async fn conversation(self: &Arc<Self>, id: Id) -> Result<Arc<Conversation>> {
        if let Some(conversation) = self.in_memory(&id) {
            return Ok(conversation);
        }
        let loaded = Conversation::load(self.clone(), id.clone()).await?;
        let mut conversations = self.conversations.lock();
        conversations.retain(|_, conversation| conversation.strong_count() > 0);
        // Another call may have loaded it meanwhile, and there must be only one.
        let conversation = conversations.get(&id).and_then(Weak::upgrade).unwrap_or(loaded);
        conversations.insert(id, Arc::downgrade(&conversation));
        Ok(conversation)
    }

    /// Aborts every run, waits for what they have said to be stored, and ends every process.
    pub async fn close(&self) {
        self.closed.cancel();
        let conversations: Vec<_> = self.conversations.lock().values().filter_map(Weak::upgrade).collect();
        futures::future::join_all(
            conversations.iter().map(|conversation| conversation.close(Duration::from_secs(2))),
        )
        .await;
        self.background_jobs.lock().clear();
    }
}

/// An empty project under a Chinese path with spaces, and the guard that removes it.
#[cfg(test)]
pub fn scratch_project() -> (tempfile::TempDir, ProjectFolder) {
    let guard = tempfile::tempdir().unwrap();
    let root = guard.path().join("张 三/我的 项目(1)");
    std::fs::create_dir_all(&root).unwrap();
    (guard, ProjectFolder::open(&root).unwrap())
}
