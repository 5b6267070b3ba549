//! A sub-agent that another feature sends out, with no conversation. It only reads, and only inside the project,
//! so there is nothing to ask the user.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::agent::{Errand, Explorers, Headway, Need, Prepared};
use makelore_kernel::text::shortened;
use makelore_kernel::{Error, ErrorCode, Id, Result, fs, now_ms};
use serde_json::Value;

use super::prompt;
use super::subagent::{MOST_STEPS, conclusion};
use crate::ProjectsOf;
use crate::models::{ModelChoice, ThinkingLevel};
use crate::project::Project;
use crate::runtime::{Command, Event, SessionSpec};
use crate::timeline::{Message, Projection, Timeline};
use crate::tools::delegate::Reach;
use crate::tools::{self, Action, Location, Outcome, PermissionMode, Zone};

impl Explorers for ProjectsOf {
    fn explore(&self, errand: Errand) -> BoxFuture<'_, Result<String>> {
        async move { run(self.0.get()?.project(&errand.project_id).await?, &errand).await }.boxed()
    }
}

async fn run(project: Arc<Project>, errand: &Errand) -> Result<String> {
    let (engine, account_id, model_id) =
        (&project.engine, errand.account_id.clone(), errand.model_id.clone());
    let model = project
        .owner
        .model(Some(&ModelChoice { account_id, model_id, thinking_level: ThinkingLevel::default() }))
        .await?;
    let _place = engine.subagent_quota.acquire().await.map_err(Error::internal)?;
    let mut tools = tools::definitions(|name| Reach::Read.tools().contains(&name));
    tools.extend(errand.tools.iter().map(|tool| tool.definition()));
    let (cache, proxy) = (engine.paths.cache.clone(), engine.kernel.http.proxy_for(&model.base_url));
    let prepare = project.on_disk(move |folder| {
        fs::create_private_folder(&cache)?;
        let scratch = tempfile::tempdir_in(&cache).map_err(|cause| Error::io("写入", &cache, &cause))?;
        let spec = SessionSpec {
            cwd: folder.root().to_owned(),
            history_file: scratch.path().join("history.jsonl"),
            attachments_dir: folder.data_path("attachments")?,
            system_prompt: prompt::for_subagent(
                folder.root(),
                PermissionMode::default(),
                &Reach::Read.rules(),
            ),
            tools,
            extensions: Vec::new(),
            model,
            proxy,
        };
        Ok((scratch, spec))
    });
    let (_scratch, spec) = prepare.await?;

    let mut channel = engine.server.for_subagent(1).connect(&[]).await?;
    channel.open(&spec).await?;
    channel.send(Command::Prompt {
        message: &Message { id: Id::random(), text: errand.task.clone(), attachments: Vec::new() },
    });
    let (mut timeline, mut projection, mut steps) = (Timeline::default(), Projection::new(String::new()), 0);
    while !projection.is_stuck() && steps <= MOST_STEPS {
        match channel.next().await? {
            Event::NeedKey => channel.send(Command::Key { key: project.owner.gateway_token().await? }),
            Event::ToolCall { call_id, name, arguments } => {
                steps += 1;
                let outcome = call(&project, errand, name, arguments).await;
                let Outcome { text, is_error, details } =
                    outcome.unwrap_or_else(|error| Outcome { is_error: true, ..error.to_string().into() });
                channel.send(Command::ToolResult { call_id, text, is_error, details: Box::new(details) });
            }
            Event::Entry { entry } => {
                if let Some(tokens) = entry.tokens() {
                    (errand.report)(Headway::Spent { tokens: tokens.all_input() + u64::from(tokens.output) });
                }
                projection.entry(&mut timeline, entry);
            }
            Event::Settled { error } => {
                let error = error.map(|detail| {
                    Error::new(ErrorCode::AgentServer, "子智能体没能完成。请重试。").detail(detail)
                });
                return projection
                    .end_turn(&mut timeline, error, now_ms())
                    .map_or_else(|| Ok(conclusion(&timeline)), Err);
            }
            Event::Opened { .. }
            | Event::ExtensionCall(_)
            | Event::Dialog(_)
            | Event::DialogClosed { .. }
            | Event::Notice { .. }
            | Event::Failed { .. }
            | Event::Accepted
            | Event::Delta { .. }
            | Event::Retry { .. }
            | Event::Compacting
            | Event::Compacted { .. } => {}
        }
    }
    Err(Error::new(
        ErrorCode::Stuck,
        "子智能体反复尝试也没能完成，为了不浪费用量，先停下了。可以换一个模型再试。",
    ))
}

async fn call(project: &Arc<Project>, errand: &Errand, name: String, arguments: Value) -> Result<Outcome> {
    let refusal = || Error::new(ErrorCode::Forbidden, "你只能读取项目里的文件。");
    if let Some(tool) = errand.tools.iter().find(|tool| tool.definition()["name"] == name) {
        let Prepared { need: Need::Nothing, run } = tool.clone().prepare(arguments).await? else {
            return Err(refusal());
        };
        return Ok(tools::bounded(run.await?.text).into());
    }
    let read = project.on_disk(move |folder| match Action::new(folder.root(), &[], &name, &arguments)? {
        Action::Read { file, offset, limit } if is_readable(&file) => {
            Ok((tools::read::read(folder, &file, offset, limit)?, file.shown))
        }
        _ => Err(refusal()),
    });
    let (outcome, path) = read.await?;
    (errand.report)(Headway::Step { subject: shortened(&path, 200) });
    Ok(outcome)
}

/// Nobody watches it read, so it gets no keys. Memory's files may be secret, which its own tools know and `read` does not.
fn is_readable(file: &Location) -> bool {
    let is_private = |name: &str| {
        [".pmem", ".lore", ".dt"].contains(&name)
            || name.starts_with(".env")
            || name.ends_with(".pem")
            || name.ends_with(".key")
    };
    file.zone == Zone::Project && !file.shown.to_lowercase().split('/').any(is_private)
}
