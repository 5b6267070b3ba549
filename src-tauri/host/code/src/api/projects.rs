use std::sync::Arc;

use makelore_kernel::bridge::{Api, Events, latest};
use makelore_kernel::publishing::ProjectKind;
use makelore_kernel::{Id, Result, blocking};
use serde::Deserialize;
use ts_rs::TS;

use super::{ProjectRef, parameters};
use crate::Workspace;
use crate::project::registry::{NewProject, ProjectSummary};
use crate::project::{Agent, ProjectView, kind};
use crate::skills::{self, Skill, SkillContents};
use crate::tools::PermissionMode;

#[derive(Deserialize, TS)]
struct FolderPath {
    path: String,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct SkillRef {
    skill_id: String,
}

#[derive(Deserialize, TS)]
struct Creation {
    #[serde(flatten)]
    project: NewProject,
    #[ts(optional)]
    kind: Option<ProjectKind>,
}

parameters! { ProjectRef:
    KindChange { kind: ProjectKind }
    Relocation { path: String }
    PermissionChange { mode: PermissionMode }
    Revocation { command: String }
    ToolRevocation { tool: String }
    /// Names only the agents that changed, so that it cannot undo an edit made elsewhere to another.
    AgentChanges { save: Vec<Agent>, remove: Vec<Id> }
}

pub fn declare(api: Api<Workspace>) -> Api<Workspace> {
    crate::project::from_zip::declare(api)
        .command("projects.defaultFolder", default_folder)
        .command("projects.create", create)
        .command("projects.open", open)
        .command("projects.relocate", relocate)
        .command("projects.forget", forget)
        .command("projects.setKind", set_kind)
        .command("projects.setPermission", set_permission)
        .command("projects.revokeCommand", revoke_command)
        .command("projects.revokeTool", revoke_tool)
        .command("projects.saveAgents", save_agents)
        .command("projects.setDamagedFilesAside", set_damaged_files_aside)
        .command("skills.list", list_skills)
        .command("skills.read", read_skill)
        .stream("projects.list", list)
        .stream("projects.watch", watch)
}

async fn default_folder(workspace: Arc<Workspace>, (): ()) -> Result<String> {
    Ok(workspace.registry.default_folder.display().to_string())
}

async fn create(workspace: Arc<Workspace>, Creation { project, kind }: Creation) -> Result<ProjectSummary> {
    let templates = workspace.engine.kernel.shell.templates.clone();
    let make = move |root: &std::path::Path| kind::create(root, kind.unwrap_or_default(), &templates);
    Ok(workspace.registry.create_with(project, make).await?.0)
}

async fn set_kind(workspace: Arc<Workspace>, KindChange { at, kind }: KindChange) -> Result<()> {
    workspace.project(&at.project_id).await?.change(move |folder| kind::set(folder, kind)).await
}

async fn open(workspace: Arc<Workspace>, folder: FolderPath) -> Result<ProjectSummary> {
    workspace.registry.open(&folder.path).await
}

async fn relocate(workspace: Arc<Workspace>, moved: Relocation) -> Result<ProjectSummary> {
    let summary = workspace.registry.relocate(moved.at.project_id.clone(), &moved.path).await?;
    workspace.close_project(&moved.at.project_id).await;
    // Only now, so that whoever hears of it cannot get the project at its old place.
    workspace.registry.changes.send_replace(());
    Ok(summary)
}

/// Takes it off the list. No file is touched.
async fn forget(workspace: Arc<Workspace>, project: ProjectRef) -> Result<()> {
    workspace.registry.forget(project.project_id.clone()).await?;
    workspace.close_project(&project.project_id).await;
    for toolbox in workspace.engine.toolboxes() {
        toolbox.forget(project.project_id.clone()).await?;
    }
    Ok(())
}

async fn set_permission(workspace: Arc<Workspace>, change: PermissionChange) -> Result<()> {
    workspace.project(&change.at.project_id).await?.change_trust(|trust| trust.mode = change.mode).await
}

async fn revoke_command(workspace: Arc<Workspace>, Revocation { at, command }: Revocation) -> Result<()> {
    workspace
        .project(&at.project_id)
        .await?
        .change_trust(|trust| trust.allowed_commands.retain(|allowed| *allowed != command))
        .await
}

async fn revoke_tool(workspace: Arc<Workspace>, ToolRevocation { at, tool }: ToolRevocation) -> Result<()> {
    workspace
        .project(&at.project_id)
        .await?
        .change_trust(|trust| trust.allowed_tools.retain(|allowed| allowed.grant != tool))
        .await
}

async fn list_skills(workspace: Arc<Workspace>, (): ()) -> Result<Vec<Skill>> {
    Ok(blocking(move || skills::all(&workspace.engine.paths.skills)).await)
}

async fn read_skill(workspace: Arc<Workspace>, skill: SkillRef) -> Result<SkillContents> {
    blocking(move || skills::contents(&workspace.engine.paths.skills, &skill.skill_id)).await
}

async fn save_agents(workspace: Arc<Workspace>, changes: AgentChanges) -> Result<()> {
    workspace.project(&changes.at.project_id).await?.save_agents(changes.save, changes.remove).await
}

async fn set_damaged_files_aside(workspace: Arc<Workspace>, project: ProjectRef) -> Result<()> {
    workspace.project(&project.project_id).await?.set_damaged_files_aside().await
}

async fn list(workspace: Arc<Workspace>, (): ()) -> Result<Events<Vec<ProjectSummary>>> {
    let reader = workspace.clone();
    Ok(workspace.follow(latest(workspace.registry.changes.subscribe()), move || {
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
    Ok(workspace.follow(project.view_changes(), move || {
        let (project, id) = (project.clone(), project_id.clone());
        async move { project.view(id).await }
    }))
}
