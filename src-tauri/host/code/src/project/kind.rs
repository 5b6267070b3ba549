//! A project's type, and the templates that the two publishable ones begin from.

use std::path::Path;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::publishing::{ProjectKind, Publishable};
use makelore_kernel::secret::Secret;
use makelore_kernel::{Error, Id, Result, fs, vite};
use serde_json::json;

use super::records::Records;
use super::{Agent, ProjectFolder, registry};
use crate::ProjectsOf;

const FIELD: &str = "type";
const NAME_MARK: &str = "{{name}}";

/// Blocks, as do the two below.
pub fn of(folder: &ProjectFolder) -> Result<ProjectKind> {
    Ok(Records::<Agent>::load(folder)?.field(FIELD).unwrap_or_default())
}

pub fn set(folder: &ProjectFolder, kind: ProjectKind) -> Result<()> {
    if kind != ProjectKind::Custom && !vite::is_project(folder.root()) {
        return Err(Error::invalid(
            "只有 Vite 项目才能改成小游戏或小程序：package.json 里要有 vite，最外层要有 index.html。可以先让智能体把它改成 Vite 项目。",
        ));
    }
    Records::<Agent>::update(folder, |records| {
        records.set_field(FIELD, json!(kind));
        Ok(())
    })
}

/// `root` is empty or missing, and is left so after a failure.
pub fn create(root: &Path, kind: ProjectKind, templates: &Path) -> Result<()> {
    let template = match kind {
        ProjectKind::Game => "game",
        ProjectKind::App => "app",
        ProjectKind::Custom => return fs::create_folder(root),
    };
    let fill = || {
        vite::copy_tree(&templates.join(template), root, &["node_modules", "dist"])?;
        let name = registry::name_of(root);
        // A folder's name has no `<`, `>` or `"`.
        for (file, name) in [("index.html", name.replace('&', "&amp;")), ("AGENTS.md", name)] {
            let text = String::from_utf8_lossy(&fs::read(&root.join(file))?.unwrap_or_default())
                .replace(NAME_MARK, &name);
            fs::write(&root.join(file), text.as_bytes())?;
        }
        vite::seed(templates, root)?;
        set(&ProjectFolder::open(root)?, kind)
    };
    fill().inspect_err(|_| {
        root.read_dir().into_iter().flatten().flatten().for_each(|made| drop(fs::remove(&made.path())))
    })
}

impl Publishable for ProjectsOf {
    fn kind(&self, project: Id) -> BoxFuture<'_, Result<ProjectKind>> {
        async move { self.0.get()?.on_disk(&project, of).await }.boxed()
    }

    fn model_keys(&self) -> BoxFuture<'_, Result<Vec<Secret>>> {
        async move { self.0.get()?.models.keys().await }.boxed()
    }
}
