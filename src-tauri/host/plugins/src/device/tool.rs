//! `install_package`. The model can only ask: the user sees what was staged, and only their yes installs it.

use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::agent::{Confirmation, Description, Fact, Need, Output, Prepared, Tool};
use makelore_kernel::text::shortened;
use makelore_kernel::{Error, Result, blocking, fs};
use makelore_package::skill::one_line;
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::contents::{self, Contents, NpmManifest};
use super::fetch::{self, Fetcher, Staged};
use super::source::{Request, Source};
use super::{DevicePackages, Package, Tree};
use crate::Plugins;
use crate::store::Hold;

const OF_EXTENSIONS: &str = "扩展是程序，会以你的权限运行：能读写你的文件、联网，也能读到模型密钥。它对这台电脑上所有账号的所有对话生效。请只安装你信任的。";
const OF_SKILLS: &str = "技能会指导智能体做事，对这台电脑上所有账号的所有对话生效。请只安装你信任的。";
const VALUES_SHOWN: usize = 30;

pub struct InstallTool {
    plugins: Arc<Plugins>,
    project: PathBuf,
    /// Every turn has this tool, and drops it when it ends.
    _folders: [Option<Hold>; 2],
}

impl InstallTool {
    pub fn new(plugins: Arc<Plugins>, project: PathBuf, folders: [Option<Hold>; 2]) -> Self {
        Self { plugins, project, _folders: folders }
    }

    fn step(self: Arc<Self>, source: Source, downloads: bool) -> Prepared {
        // An address can carry something out, as well as bring something in.
        let need = if downloads { outside("下载并查看插件", &source, false) } else { Need::Nothing };
        Prepared { need, run: self.preview(source, downloads).boxed() }
    }

    async fn preview(self: Arc<Self>, source: Source, may_download: bool) -> Result<Output> {
        let Plugins { kernel, staging, device, .. } = &*self.plugins;
        let (staged, device) =
            (Fetcher { kernel, staging, may_download }.stage(&source).await?, device.clone());
        blocking(move || {
            let preview = Preview::of(&source, staged)?;
            let need = Need::Confirmation(preview.confirmation(&device));
            let run = async move { blocking(move || preview.commit(&device)).await }.boxed();
            Ok(Output { next: Some(Prepared { need, run }), ..Output::default() })
        })
        .await
    }
}

fn outside(action: &str, source: &Source, only_reads: bool) -> Need {
    Need::Outside {
        grant: format!("{action}（{source}）"),
        identity: String::new(),
        only_reads,
        lasts: false,
    }
}

fn source_of(arguments: &Value) -> Result<Source> {
    let unreadable = |cause| Error::invalid("install_package 的参数不对。请对照它的说明改正。").detail(cause);
    Request::deserialize(arguments).map_err(unreadable)?.source()
}

impl Tool for InstallTool {
    fn definition(&self) -> Value {
        json!({
            "name": "install_package",
            "description": "在这台电脑上安装技能或 Pi 扩展，只在用户明确要求时使用。应用会把内容给用户看并请他确认；装好后从下一条消息起生效。项目自己的依赖请用 bash 安装。",
            "parameters": {
                "type": "object",
                "required": ["from", "source"],
                "properties": {
                    "from": { "type": "string", "enum": ["npm", "git", "path"] },
                    "source": { "type": "string", "description": "npm 包名（可带 @版本）、Git 地址，或文件夹、SKILL.md 的绝对路径" },
                    "ref": { "type": "string", "description": "Git 的分支、标签或完整的提交号" },
                },
            },
        })
    }

    fn describe(&self, arguments: &Value) -> Description {
        // An address that is refused may hold a password.
        let subject = source_of(arguments).map(|source| source.to_string()).unwrap_or_default();
        Description { label: "获取插件".into(), subject, input: String::new() }
    }

    fn prepare(self: Arc<Self>, arguments: Value) -> BoxFuture<'static, Result<Prepared>> {
        async move {
            let source = source_of(&arguments)?;
            let Source::Path(path) = source.clone() else { return Ok(self.step(source, true)) };
            // Only a path that looks to be inside is touched before asking: on Windows, another may be a server's.
            let project = self.project.clone();
            let leaves = move || {
                !path.starts_with(&project)
                    || dunce::canonicalize(path).is_ok_and(|real| !real.starts_with(project))
            };
            let need =
                if blocking(leaves).await { outside("读取插件", &source, true) } else { Need::Nothing };
            let run = async move {
                let (downloads, source) =
                    blocking(move || fetch::needs_download(&source).map(|needs| (needs, source))).await?;
                Ok(Output { next: Some(self.step(source, downloads)), ..Output::default() })
            };
            Ok(Prepared { need, run: run.boxed() })
        }
        .boxed()
    }
}

/// A package in staging, and all that the user is told of it. All of it blocks.
struct Preview {
    name: String,
    package: Package,
    folder: TempDir,
    size: String,
    dependencies: Vec<String>,
    left_out: Vec<String>,
}

impl Preview {
    fn of(source: &Source, Staged { folder, root, mut links }: Staged) -> Result<Self> {
        let mut tree = Tree::of(folder.path())?;
        tree.links.iter().try_for_each(|link| fs::remove(&folder.path().join(link)))?;
        links.append(&mut tree.links);
        let (own, prefix) =
            (folder.path().join(&root), if root.is_empty() { root.clone() } else { format!("{root}/") });
        let files: Vec<_> = tree.files.iter().filter_map(|path| path.strip_prefix(&prefix)).collect();
        let manifest = NpmManifest::of(&own)?;
        let Contents { skills, extensions, mut left_out } =
            contents::find(&own, &files, &manifest, &source.name())?;
        left_out.extend(links.iter().map(|link| format!("链接 {link}")));

        let only_skill = skills.first().filter(|_| skills.len() == 1 && extensions.is_empty());
        // A package in the registry cannot take another's name.
        let claimed =
            manifest.name.filter(|name| !matches!(source, Source::Npm { .. }) && !name.trim().is_empty());
        let of_skill = only_skill.filter(|_| root.is_empty()).map(|skill| skill.name.clone());
        let summary =
            manifest.description.or(only_skill.map(|skill| skill.description.clone())).unwrap_or_default();
        Ok(Self {
            name: one_line(&claimed.or(of_skill).unwrap_or_else(|| source.name()), 100),
            package: Package {
                version: manifest.version.map(|version| one_line(&version, 32)),
                summary: one_line(&summary, 300),
                origin: source.to_string(),
                digest: tree.digest()?,
                root,
                skills,
                extensions,
            },
            size: format!("{} 个文件，{} KB", tree.files.len(), tree.bytes.div_ceil(1024)),
            dependencies: manifest
                .dependencies
                .iter()
                .map(|(name, wanted)| format!("{name}@{}", wanted.as_str().unwrap_or_default()))
                .collect(),
            left_out,
            folder,
        })
    }

    fn confirmation(&self, device: &DevicePackages) -> Confirmation {
        let Package { version, origin, digest, skills, extensions, .. } = &self.package;
        let replaced = device.store.read().unwrap_or_default().remove(&self.name).map(|installed| {
            let Package { version, origin, .. } = installed.package;
            format!("已安装的同名插件 {}（{origin}）", version.unwrap_or_default())
        });
        let facts = [
            ("来源", vec![origin.clone()]),
            ("版本", version.iter().cloned().collect()),
            ("将替换", replaced.into_iter().collect()),
            ("扩展", extensions.clone()),
            ("技能", skills.iter().map(|skill| format!("{}：{}", skill.name, skill.description)).collect()),
            ("依赖", self.dependencies.clone()),
            ("不会使用", self.left_out.clone()),
            ("大小", vec![self.size.clone()]),
            ("校验值", vec![digest.clone()]),
        ];
        let fact = |(label, all): (_, Vec<String>)| {
            let mut values: Vec<_> =
                all.iter().take(VALUES_SHOWN).map(|value| one_line(value, 300)).collect();
            values
                .extend((all.len() > VALUES_SHOWN).then(|| format!("另有 {} 项", all.len() - VALUES_SHOWN)));
            (!values.is_empty()).then_some(Fact { label, values })
        };
        Confirmation {
            title: format!("在这台电脑上安装“{}”吗？", shortened(&self.name, 60)),
            facts: facts.into_iter().filter_map(fact).collect(),
            warning: Some(if extensions.is_empty() { OF_SKILLS } else { OF_EXTENSIONS }),
            accept: "安装",
        }
    }

    fn commit(self, device: &DevicePackages) -> Result<Output> {
        let Self { name, package, folder, .. } = self;
        // A command that the model left running may have reached into staging.
        if Tree::of(folder.path()).and_then(|tree| tree.digest()).ok().as_ref() != Some(&package.digest) {
            return Err(fetch::changed_meanwhile());
        }
        let (skills, extensions) = (package.skills.len(), package.extensions.len());
        let said = format!(
            "用户已确认，“{name}”已安装：{skills} 项技能，{extensions} 个扩展。它从下一条消息起生效，可以在“插件”页停用或移除。"
        );
        device.install(name, package, folder).map(|()| said.into())
    }
}
