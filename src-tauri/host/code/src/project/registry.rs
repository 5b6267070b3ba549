//! The projects that a user has opened, and what is theirs rather than the folder's: the permission
//! mode and the drafts.

use std::path::{Path, PathBuf};

use makelore_kernel::account::{ProjectList, is_anothers};
use makelore_kernel::database::{Database, Json};
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking, now_ms};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use ts_rs::TS;

use super::folder::{typed_path, valid_folder_name};
use super::{ProjectFolder, Trust};
use crate::search::{self, SearchHit};
use crate::tools::PermissionMode;

#[derive(Serialize, TS)]
pub struct ProjectSummary {
    pub id: Id,
    name: String,
    path: String,
    missing: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewProject {
    /// Made by the interface, so that repeating the call creates one project.
    project_id: Id,
    name: String,
    /// `null` for the default folder.
    parent: Option<String>,
}

pub struct Registry {
    database: Database,
    /// Holds every account's default folder.
    projects_root: PathBuf,
    pub default_folder: PathBuf,
    pub changes: watch::Sender<()>,
    /// A repeated call waits for the first, and then finds its project.
    creating: tokio::sync::Mutex<()>,
}

pub fn name_of(root: &Path) -> String {
    root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned()
}

impl Registry {
    pub fn new(database: Database, projects_root: PathBuf, default_folder: PathBuf) -> Self {
        Self { database, projects_root, default_folder, changes: watch::Sender::new(()), creating: ().into() }
    }

    /// Most recently opened first.
    pub async fn list(&self) -> Result<Vec<ProjectSummary>> {
        let paths = self.paths().await?;
        Ok(blocking(|| paths.into_iter().map(|(id, path)| summary(id, path)).collect()).await)
    }

    pub async fn paths(&self) -> Result<Vec<(Id, String)>> {
        let select = "SELECT id, path FROM projects ORDER BY opened_at DESC, rowid DESC";
        self.database
            .with(move |connection| {
                Ok(connection
                    .prepare_cached(select)?
                    .query_map([], |row| row.try_into())?
                    .collect::<Result<_, _>>()?)
            })
            .await
    }

    pub async fn search(&self, query: &str) -> Result<Vec<SearchHit>> {
        search::search(&self.database, self.paths().await?, query).await
    }

    pub async fn find(&self, id: Id) -> Result<(PathBuf, Trust)> {
        let select = "SELECT path, permission, allowed_commands, allowed_tools FROM projects WHERE id = ?1";
        let row = self.database.with(move |connection| {
            Ok(connection.query_row(select, [id], |row| row.try_into()).optional()?)
        });
        let gone = || Error::new(ErrorCode::NotFound, "这个项目已经不在列表里了。请重新打开它的文件夹。");
        let (path, Json(mode), Json(allowed_commands), Json(allowed_tools)): (String, _, _, _) =
            row.await?.ok_or_else(gone)?;
        Ok((path.into(), Trust { mode, allowed_commands, allowed_tools }))
    }

    /// `make` makes the folder, and blocks. It is not called for a project that there is already.
    pub async fn create_with<T: Send + 'static>(
        &self,
        new: NewProject,
        make: impl FnOnce(&Path) -> Result<T> + Send + 'static,
    ) -> Result<(ProjectSummary, Option<T>)> {
        let _in_order = self.creating.lock().await;
        if let Ok((path, _)) = self.find(new.project_id.clone()).await {
            return Ok((summary(new.project_id, path.display().to_string()), None));
        }
        let parent = new.parent.as_deref().map_or(Ok(self.default_folder.clone()), typed_path)?;
        let path = parent.join(valid_folder_name(&new.name)?);
        let folder = blocking(move || {
            if path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
                let message = format!("“{}”已经存在。请换一个名称，或用“打开文件夹”打开它。", path.display());
                return Err(Error::new(ErrorCode::Conflict, message));
            }
            let made = make(&path)?;
            Ok((ProjectFolder::open(&path)?, made))
        });
        let (folder, made) = folder.await?;
        Ok((self.remember(new.project_id, folder).await?, Some(made)))
    }

    pub async fn open(&self, typed: &str) -> Result<ProjectSummary> {
        self.remember(Id::random(), self.own_folder(typed).await?).await
    }

    /// On a shared computer, a classmate's conversations are in the folder next door.
    async fn own_folder(&self, typed: &str) -> Result<ProjectFolder> {
        let (folder, root, own) =
            (existing_folder(typed).await?, self.projects_root.clone(), self.default_folder.clone());
        blocking(move || {
            let real_root = dunce::canonicalize(&root).unwrap_or_else(|_| root.clone());
            if is_anothers(&real_root, &real_root.join(own.strip_prefix(&root).unwrap_or(&own)), folder.root()) {
                let message = "这个文件夹里是这台电脑上其他账号的项目。如果对方要分享给你，请让他们复制一份到别的位置。";
                return Err(Error::new(ErrorCode::Forbidden, message));
            }
            Ok(folder)
        })
        .await
    }

    /// A folder that is in the list already keeps its id and its permission mode.
    async fn remember(&self, new_id: Id, folder: ProjectFolder) -> Result<ProjectSummary> {
        let path = folder.root().display().to_string();
        let upsert = "INSERT INTO projects VALUES (?1, ?2, ?3, ?4, '[]', '[]')
                      ON CONFLICT (path) DO UPDATE SET opened_at = ?4 RETURNING id";
        let row = (new_id, path.clone(), Json(PermissionMode::default()), now_ms().cast_signed());
        let id = self
            .database
            .with(move |connection| Ok(connection.query_row(upsert, row, |row| row.get(0))?))
            .await?;
        self.changes.send_replace(());
        Ok(summary(id, path))
    }

    pub async fn relocate(&self, id: Id, typed: &str) -> Result<ProjectSummary> {
        let path = self.own_folder(typed).await?.root().display().to_string();
        if self.list().await?.iter().any(|other| other.path == path && other.id != id) {
            return Err(Error::new(
                ErrorCode::Conflict,
                "这个文件夹已经是列表里的另一个项目。请直接切换到它。",
            ));
        }
        let (project, folder) = (id.clone(), PathBuf::from(&path));
        self.database.with(move |connection| Projects.relocate(connection, &project, &folder)).await?;
        Ok(summary(id, path))
    }

    pub async fn touch(&self, id: Id) -> Result<()> {
        self.change("UPDATE projects SET opened_at = ?2 WHERE id = ?1", (id, now_ms().cast_signed())).await
    }

    pub async fn forget(&self, id: Id) -> Result<()> {
        self.change("DELETE FROM projects WHERE id = ?1", [id]).await?;
        self.database.purge().await
    }

    pub async fn save_trust(&self, id: Id, trust: Trust) -> Result<()> {
        let update =
            "UPDATE projects SET permission = ?2, allowed_commands = ?3, allowed_tools = ?4 WHERE id = ?1";
        self.database
            .execute(update, (id, Json(trust.mode), Json(trust.allowed_commands), Json(trust.allowed_tools)))
            .await
    }

    /// Removes a deleted conversation's words from the draft and the search index.
    pub async fn forget_conversation(&self, project: Id, conversation: Id) -> Result<()> {
        let ids = [project, conversation];
        self.database
            .execute("DELETE FROM drafts WHERE project_id = ?1 AND conversation_id = ?2", ids.clone())
            .await?;
        self.database
            .execute("DELETE FROM searched_histories WHERE project_id = ?1 AND conversation_id = ?2", ids)
            .await?;
        self.database.purge().await
    }

    pub async fn draft(&self, project: Id, conversation: Id) -> Result<String> {
        let select = "SELECT text FROM drafts WHERE project_id = ?1 AND conversation_id = ?2";
        let text = self.database.with(move |connection| {
            Ok(connection.query_row(select, [project, conversation], |row| row.get(0)).optional()?)
        });
        Ok(text.await?.unwrap_or_default())
    }

    pub async fn save_draft(&self, project: Id, conversation: Id, text: String) -> Result<()> {
        self.database
            .execute(
                "REPLACE INTO drafts SELECT id, ?2, ?3 FROM projects WHERE id = ?1",
                (project, conversation, text),
            )
            .await
    }

    async fn change(&self, sql: &'static str, params: impl rusqlite::Params + Send + 'static) -> Result<()> {
        self.database.execute(sql, params).await?;
        self.changes.send_replace(());
        Ok(())
    }
}

/// The list in any account's database, open or not.
pub struct Projects;

impl ProjectList for Projects {
    fn folders(&self, database: &Connection) -> Result<Vec<(Id, PathBuf)>> {
        // An account whose first start was cut short has no such table.
        if !database.table_exists(None, "projects")? {
            return Ok(Vec::new());
        }
        let mut select = database.prepare("SELECT id, path FROM projects")?;
        Ok(select
            .query_map([], |row| Ok((row.get(0)?, row.get::<_, String>(1)?.into())))?
            .collect::<Result<_, _>>()?)
    }

    /// Full access and what was allowed do not come along: they were given to a folder, not to an entry in a list.
    fn relocate(&self, database: &Connection, project: &Id, folder: &Path) -> Result<()> {
        let update =
            "UPDATE OR REPLACE projects SET permission = IIF(path = ?2 OR permission <> ?3, permission, ?4),
                      allowed_commands = IIF(path = ?2, allowed_commands, '[]'),
                      allowed_tools = IIF(path = ?2, allowed_tools, '[]'), path = ?2 WHERE id = ?1";
        let row = (
            project,
            folder.display().to_string(),
            Json(PermissionMode::Full),
            Json(PermissionMode::default()),
        );
        Ok(database.execute(update, row).map(drop)?)
    }
}

fn summary(id: Id, path: String) -> ProjectSummary {
    let root = Path::new(&path);
    ProjectSummary { id, name: name_of(root), missing: !root.is_dir(), path }
}

async fn existing_folder(typed: &str) -> Result<ProjectFolder> {
    let path = typed_path(typed)?;
    blocking(move || {
        let unknown = format!("“{}”不存在，或者不是文件夹。请检查路径后重试。", path.display());
        let folder = ProjectFolder::open(&path)
            .map_err(|error| if path.is_dir() { error } else { Error::invalid(unknown) })?;
        // An agent writes anywhere in its project without asking, and these hold the user's keys and profile.
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        if folder.root().parent().is_none() || home.is_some_and(|home| home.starts_with(folder.root())) {
            return Err(Error::invalid("不能把整个磁盘或个人主文件夹当作项目。请选择其中的一个具体文件夹。"));
        }
        Ok(folder)
    })
    .await
}
