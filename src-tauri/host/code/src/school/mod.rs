//! 保存到学校: projects kept on the user's server, for computers that keep nothing.
//!
//! A local project is tied to the copy that it was last saved as or restored from. A save names that
//! copy, so the server refuses it if another computer has saved since. A restore makes a new folder.

mod contents;
mod ties;
mod transfer;

use std::sync::Arc;

use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::job::{self, JobEvent};
use makelore_kernel::lease::Kind;
use makelore_kernel::works::Works;
use makelore_kernel::{Id, Module, Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use works_wire::saved::{Locker, SavedProject};

use crate::Workspace;
use crate::project::registry::name_of;
use contents::Contents;
use ties::{Tie, Ties};

pub struct School {
    works: Works,
    ties: Ties,
    /// Saving to the server inside this computer would protect nothing.
    is_elsewhere: bool,
    /// One transfer at a time, so that each sees what the one before has done.
    transferring: tokio::sync::Mutex<()>,
}

impl School {
    pub fn new(scope: &makelore_kernel::account::AccountScope) -> Self {
        Self {
            works: scope.works.clone(),
            ties: Ties(scope.database.clone()),
            is_elsewhere: !scope.is_local,
            transferring: ().into(),
        }
    }

    async fn locker(&self) -> Result<Locker> {
        self.works.call(|client| async move { client.locker().await }).await
    }
}

#[derive(Serialize, TS)]
struct SchoolLocker {
    used: u64,
    quota: u64,
    projects: Vec<SchoolProject>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct SchoolProject {
    saved: SavedProject,
    /// The local project that is tied to it.
    project_id: Option<Id>,
    state: SchoolState,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum SchoolState {
    Same,
    ChangedHere,
    BothChanged,
    NewerAtSchool,
    Absent,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct UnsavedProject {
    project_id: Id,
    name: String,
}

/// What to do when the school's copy was saved from elsewhere.
#[derive(Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
enum IfNewer {
    Ask,
    Overwrite,
    Copy,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SchoolSave {
    project_id: Id,
    if_newer: IfNewer,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SavedRef {
    saved_id: Id,
}

pub fn declare(api: Api<Workspace>) -> Api<Workspace> {
    api.command("school.locker", locker).stream("school.restore", restore).command("school.delete", delete)
}

/// What works even while the module is closed, so that closing it costs nobody their work.
pub fn saving_api() -> Api<Workspace> {
    Api::default().command("school.unsaved", unsaved).stream("school.save", save)
}

struct Local {
    id: Id,
    name: String,
    tie: Option<Tie>,
    has_changed: bool,
}

/// The projects whose folders are there.
async fn locals(workspace: &Workspace) -> Result<Vec<Local>> {
    let mut found = Vec::new();
    for (id, path) in workspace.registry.paths().await? {
        let tie = workspace.school.ties.of(id.clone()).await?;
        let look = move || {
            let root = Some(std::path::Path::new(&path)).filter(|root| root.is_dir())?;
            let contents = Contents::of(root, "");
            let has_changed = tie
                .as_ref()
                .map_or(!contents.items.is_empty(), |tie| tie.fingerprint != contents.fingerprint);
            Some(Local { id, name: name_of(root), tie, has_changed })
        };
        found.extend(blocking(look).await);
    }
    Ok(found)
}

async fn locker(workspace: Arc<Workspace>, (): ()) -> Result<SchoolLocker> {
    let (Locker { projects, used, quota }, locals) =
        (workspace.school.locker().await?, locals(&workspace).await?);
    let describe = |saved: SavedProject| {
        let states = locals.iter().filter_map(|local| {
            let tie = local.tie.as_ref().filter(|tie| tie.name == saved.name)?;
            let state = match (tie.is_based_on(&saved), local.has_changed) {
                (true, false) => SchoolState::Same,
                (true, true) => SchoolState::ChangedHere,
                (false, true) => SchoolState::BothChanged,
                (false, false) => SchoolState::NewerAtSchool,
            };
            Some((state, Some(local.id.clone())))
        });
        // Of an old folder and the one restored beside it, the more current.
        let (state, project_id) = states.min().unwrap_or((SchoolState::Absent, None));
        SchoolProject { saved, project_id, state }
    };
    Ok(SchoolLocker { used, quota, projects: projects.into_iter().map(describe).collect() })
}

async fn unsaved(workspace: Arc<Workspace>, (): ()) -> Result<Vec<UnsavedProject>> {
    let locals = if workspace.school.is_elsewhere { locals(&workspace).await? } else { Vec::new() };
    Ok(locals
        .into_iter()
        .filter(|local| local.has_changed)
        .map(|local| UnsavedProject { project_id: local.id, name: local.name })
        .collect())
}

async fn save(workspace: Arc<Workspace>, request: SchoolSave) -> Result<Events<JobEvent>> {
    let (lease, owner) = (
        workspace.engine.kernel.leases.acquire(Module::Code, Kind::Work, "正在保存到学校"),
        workspace.clone(),
    );
    Ok(workspace
        .while_open(job::run(lease, async move |progress| transfer::save(&owner, request, progress).await)))
}

async fn restore(workspace: Arc<Workspace>, wanted: SavedRef) -> Result<Events<JobEvent>> {
    let (lease, owner) = (
        workspace.engine.kernel.leases.acquire(Module::Code, Kind::Work, "正在从学校恢复项目"),
        workspace.clone(),
    );
    Ok(workspace.while_open(job::run(lease, async move |progress| {
        transfer::restore(&owner, wanted.saved_id, progress).await
    })))
}

async fn delete(workspace: Arc<Workspace>, wanted: SavedRef) -> Result<()> {
    let (school, id) = (&workspace.school, wanted.saved_id.as_str());
    let name =
        school.locker().await?.projects.into_iter().find(|saved| saved.id == id).map(|saved| saved.name);
    school.works.call(|client| async move { client.delete_project(id).await }).await?;
    school.ties.cut(name.unwrap_or_default()).await
}
