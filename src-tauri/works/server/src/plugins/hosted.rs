//! The tools that this server runs for plugins. A package names them, and brings no code.

use works_wire::plugins::{DATA_CONFIGURE, HostedCall, HostedTool};

use crate::auth::Caller;
use crate::data::tools;
use crate::{Error, Result, Server};

pub fn declared(names: &[String]) -> Result<Vec<HostedTool>> {
    let mut hosted = tools::definitions();
    if let Some(unknown) = names.iter().find(|name| hosted.iter().all(|tool| tool.name != **name)) {
        let known = hosted.iter().map(|tool| &*tool.name).collect::<Vec<_>>().join("、");
        return Err(Error::invalid(format!(
            "这台服务器没有工具“{unknown}”。请在 hostedTools 里只写：{known}。"
        )));
    }
    hosted.retain(|tool| names.contains(&tool.name));
    Ok(hosted)
}

pub async fn run(server: &Server, caller: &Caller, name: &str, call: HostedCall) -> Result<String> {
    match name {
        tools::DATA_INSPECT => tools::inspect(server, caller, call).await,
        DATA_CONFIGURE => tools::configure(server, caller, call).await,
        _ => Err(Error::not_found("工具")),
    }
}
