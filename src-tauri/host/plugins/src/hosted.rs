//! A tool that the server runs.

use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::Result;
use makelore_kernel::agent::{Confirmation, Description, Fact, Need, OpenProject, Prepared, Tool};
use serde_json::{Value, json};
use works_wire::plugins::{DATA_CONFIGURE, HostedCall, HostedTool, ToolEffect};

use crate::Plugins;

const WHERE_DATA_GOES: &str = "数据会保存在你登录的服务器上，只在本机预览里可用，发布后的作品不能使用。你可以随时在“插件”页查看和清空。";

pub struct Hosted {
    pub plugins: Arc<Plugins>,
    pub project: OpenProject,
    pub release_id: String,
    pub tool: HostedTool,
}

impl Hosted {
    async fn call(&self, arguments: Value, dry_run: bool) -> Result<String> {
        let call = &HostedCall {
            project_key: self.plugins.projects.key(self.project.id.clone()).await?.to_string(),
            project_name: self.project.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            arguments,
            dry_run,
        };
        let request = |client: works_wire::Client| async move {
            client.call_hosted(&self.release_id, &self.tool.name, call).await
        };
        Ok(self.plugins.works.call(request).await?.text)
    }

    async fn need(&self, arguments: &Value) -> Result<Need> {
        let changes = match self.tool.effect {
            ToolEffect::Read => return Ok(Need::Nothing),
            ToolEffect::Confirm => self.call(arguments.clone(), true).await?,
        };
        if changes.is_empty() {
            return Ok(Need::Nothing);
        }
        Ok(Need::Confirmation(Confirmation {
            title: format!("要{}吗？", self.tool.label),
            facts: vec![Fact { label: "内容", values: changes.lines().map(Into::into).collect() }],
            warning: (self.tool.name == DATA_CONFIGURE).then_some(WHERE_DATA_GOES),
            accept: if self.tool.name == DATA_CONFIGURE { "创建" } else { "确认" },
        }))
    }
}

impl Tool for Hosted {
    fn definition(&self) -> Value {
        let HostedTool { name, description, parameters, .. } = &self.tool;
        json!({ "name": name, "description": description, "parameters": parameters })
    }

    fn describe(&self, arguments: &Value) -> Description {
        let has_any = arguments.as_object().is_some_and(|fields| !fields.is_empty());
        let input = if has_any { format!("{arguments:#}") } else { String::new() };
        Description { label: self.tool.label.clone(), subject: String::new(), input }
    }

    fn prepare(self: Arc<Self>, arguments: Value) -> BoxFuture<'static, Result<Prepared>> {
        async move {
            let need = self.need(&arguments).await?;
            Ok(Prepared { need, run: async move { Ok(self.call(arguments, false).await?.into()) }.boxed() })
        }
        .boxed()
    }
}
