use std::sync::Arc;

use futures::StreamExt;
use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::{Id, Result};
use serde::Deserialize;
use ts_rs::TS;

use crate::Workspace;
use crate::project::registry::{NewProject, ProjectSummary};
use crate::project::{Agent, ProjectView};
use crate::tools::PermissionMode;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct ProjectRef {
    project_id: Id,
}

#[derive(Deserialize, TS)]
struct FolderPath {
    path: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct Relocation {
    project_id: Id,
    path: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct PermissionChange {
    project_id: Id,
    mode: PermissionMode,
}

/// Names only the agents that changed, so that it cannot undo an edit made elsewhere to another.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct AgentChanges {
    project_id: Id,
    save: Vec<Agent>,
    remove: Vec<Id>,
}

pub fn declare(api: Api<Workspace>) -> Api<Workspace> {
    api.command("projects.defaultFolder", default_folder)
        .command("projects.create", create)
        .command("projects.open", open)
        .command("projects.relocate", relocate)
        .command("projects.forget", forget)
        .command("projects.setPermission", set_permission)
        .command("projects.saveAgents", save_agents)
        .command("projects.setDamagedFilesAside", set_damaged_files_aside)
        .stream("projects.list", list)
        .stream("projects.watch", watch)
}

async fn default_folder(workspace: Arc<Workspace>, (): ()) -> Result<String> {
    Ok(workspace.registry.default_folder.display().to_string())
}

async fn create(workspace: Arc<Workspace>, new: NewProject) -> Result<ProjectSummary> {
    workspace.registry.create(new).await
}

async fn open(workspace: Arc<Workspace>, folder: FolderPath) -> Result<ProjectSummary> {
    workspace.registry.open(&folder.path).await
}

async fn relocate(workspace: Arc<Workspace>, moved: Relocation) -> Result<ProjectSummary> {
    let summary = workspace.registry.relocate(moved.project_id.clone(), &moved.path).await?;
    workspace.close_project(&moved.project_id).await;
    // Only now, so that whoever hears of it cannot get the project at its old place.
    workspace.registry.changes.send_replace(());
    Ok(summary)
}

/// Takes it off the list. No file is touched.
async fn forget(workspace: Arc<Workspace>, project: ProjectRef) -> Result<()> {
    workspace.registry.forget(project.project_id.clone()).await?;
    workspace.close_project(&project.project_id).await;
    Ok(())
}

async fn set_permission(workspace: Arc<Workspace>, change: PermissionChange) -> Result<()> {
    let project = workspace.project(&change.project_id).await?;
    workspace.registry.set_permission(change.project_id, change.mode).await?;
    *project.permission.lock() = change.mode;
    project.changes.send_replace(());
    Ok(())
}

async fn save_agents(workspace: Arc<Workspace>, changes: AgentChanges) -> Result<()> {
    workspace.project(&changes.project_id).await?.save_agents(changes.save, changes.remove).await
}

async fn set_damaged_files_aside(workspace: Arc<Workspace>, project: ProjectRef) -> Result<()> {
    workspace.project(&project.project_id).await?.set_damaged_files_aside().await
}

async fn list(workspace: Arc<Workspace>, (): ()) -> Result<Events<Vec<ProjectSummary>>> {
    let reader = workspace.clone();
    Ok(workspace.follow(&workspace.registry.changes, move || {
        let reader = reader.clone();
        async move { reader.registry.list().await }
    }))
}

async fn watch(
    workspace: Arc<Workspace>,
    ProjectRef { project_id }: ProjectRef,
) -> Result<Events<ProjectView>> {
    workspace.registry.touch(project_id.clone()).await?;
    let project = workspace.project(&project_id).await?;
    let reader = project.clone();
    let views = workspace.follow(&project.changes, move || {
        let (reader, id) = (reader.clone(), project_id.clone());
        async move { reader.view(id).await }
    });
    Ok(workspace.while_open(views.take_until(project.closed.clone().cancelled_owned()).boxed()))
}
