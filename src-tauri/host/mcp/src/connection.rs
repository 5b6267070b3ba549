//! One live connection to a server, over its process's pipes or over HTTP.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::lease::{Kind, Lease};
use makelore_kernel::process::{LastWords, lines_of};
use makelore_kernel::{Error, ErrorCode, Kernel, Module, Result, blocking, fs};
use parking_lot::Mutex;
use reqwest::header::HeaderMap;
use rmcp::model::{CancelledNotificationParam, ClientConfig, Implementation, RequestId};
use rmcp::service::{ClientInitializeError, RunningService};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransport, StreamableHttpClientTransportConfig,
};
use rmcp::{Peer, RoleClient, ServiceExt};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::config::Transport;
use crate::older_sse;
use crate::store::ListedTool;

const MOST_PAGES: usize = 50;

type Client = RunningService<RoleClient, ClientConfig>;

/// Dropping it ends the process and all that it started.
pub struct Connection {
    pub peer: Peer<RoleClient>,
    /// Cancelled once it is of no more use, by either side.
    pub ended: CancellationToken,
    last_words: Arc<Mutex<LastWords>>,
    pub lease: Lease,
}

impl Connection {
    /// `stop` ends it, and so does dropping the future.
    pub async fn open(
        kernel: &Kernel,
        transport: Transport,
        work_folder: &Path,
        stop: &CancellationToken,
    ) -> Result<Self> {
        transport.register_secrets();
        let lease = kernel.leases.acquire(Module::Code, Kind::Service, "MCP 服务器");
        let (ended, last_words) = (stop.child_token(), Arc::<Mutex<LastWords>>::default());
        let client = match transport {
            Transport::Stdio { command, args, env, cwd } => {
                let mut process = program(kernel, &command, cwd, work_folder).await?;
                process.args(args).envs(env.into_iter().filter_map(|(name, value)| Some((name, value?))));
                let running = kernel.leases.acquire(Module::Code, Kind::Service, "MCP 服务器的进程");
                let mut tree = kernel.processes.spawn(process, running).map_err(|cause| {
                    Error::new(
                        ErrorCode::Unavailable,
                        format!("程序“{command}”无法启动。请检查命令和它的权限。"),
                    )
                    .detail(cause)
                })?;
                let ((output, input), errors) = tree
                    .take_stdout()
                    .zip(tree.take_stdin())
                    .zip(tree.take_stderr())
                    .ok_or_else(|| Error::internal("no pipes"))?;
                let (words, gone, silent) = (last_words.clone(), ended.clone(), CancellationToken::new());
                let falls_silent = silent.clone().drop_guard();
                lease.spawn(async move {
                    let _tree = tree;
                    let listen = lines_of(errors).for_each(|line| {
                        words.lock().push(&line);
                        std::future::ready(())
                    });
                    gone.run_until_cancelled(listen).await;
                    drop(falls_silent);
                    gone.cancelled().await;
                });
                let started = identity().serve((output, input)).await;
                if started.is_err() {
                    // Why it quit is on its way through the other pipe.
                    let _ = tokio::time::timeout(Duration::from_secs(1), silent.cancelled()).await;
                }
                started.map_err(|cause| {
                    let message =
                        "它启动后就退出了，或者不是 MCP 服务器。请对照它的说明检查命令、参数和环境变量。";
                    Error::new(ErrorCode::Unavailable, message)
                        .detail(format!("{}\n{cause}", last_words.lock().text()).trim())
                })?
            }
            Transport::Http { url, headers } => over_http(kernel, &url, headers).await?,
        };
        let (peer, gone) = (client.peer().clone(), ended.clone());
        lease.spawn(async move {
            // Dropping the client closes it.
            gone.run_until_cancelled(client.waiting()).await;
            gone.cancel();
        });
        Ok(Self { peer, ended, last_words, lease })
    }

    pub async fn list_tools(&self) -> Result<Vec<ListedTool>> {
        if self.peer.peer_info().is_some_and(|info| info.capabilities.tools.is_none()) {
            return Ok(Vec::new());
        }
        let listed = self.peer.list_all_tools_with_max_pages(MOST_PAGES).await.map_err(|cause| {
            Error::new(ErrorCode::Unavailable, "它没能列出自己的工具。请看看详情，或者换一个版本。")
                .detail(cause)
        })?;
        let convert = |tool: rmcp::model::Tool| ListedTool {
            name: tool.name.into(),
            description: tool.description.unwrap_or_default().into(),
            schema: Arc::unwrap_or_clone(tool.input_schema).into(),
        };
        Ok(listed.items.into_iter().map(convert).collect())
    }

    /// Tells the server to stop working on a request that is given up, by an abort or a timeout.
    pub fn cancel_when_dropped(&self, request: RequestId) -> Wanted<'_> {
        Wanted { connection: self, request: Some(request) }
    }

    pub fn last_words(&self) -> String {
        self.last_words.lock().text()
    }
}

pub struct Wanted<'a> {
    connection: &'a Connection,
    request: Option<RequestId>,
}

impl Wanted<'_> {
    pub fn disarm(mut self) {
        self.request = None;
    }
}

impl Drop for Wanted<'_> {
    fn drop(&mut self) {
        let (Some(request), peer) = (self.request.take(), self.connection.peer.clone()) else { return };
        self.connection.lease.spawn(async move {
            let _ = peer.notify_cancelled(CancelledNotificationParam::new(Some(request), None)).await;
        });
    }
}

fn identity() -> ClientConfig {
    ClientConfig::new(Default::default(), Implementation::new("Makelore", env!("CARGO_PKG_VERSION")))
}

async fn program(
    kernel: &Kernel,
    command: &str,
    cwd: Option<String>,
    work_folder: &Path,
) -> Result<tokio::process::Command> {
    let own = work_folder.to_owned();
    let folder = blocking(move || match cwd {
        Some(typed) => fs::typed_path(&typed).filter(|folder| folder.is_dir()).ok_or_else(|| {
            Error::invalid(format!("工作目录“{typed}”不存在。请填写一个文件夹的完整路径，或者留空。"))
        }),
        None => fs::create_private_folder(&own).map(|()| own),
    });
    let command =
        fs::from_home(command).map_or_else(|| command.to_owned(), |path| path.display().to_string());
    kernel.program(&command, &folder.await?).await
}

async fn over_http(kernel: &Kernel, url: &str, headers: BTreeMap<String, Option<String>>) -> Result<Client> {
    let url = Url::parse(url).map_err(Error::internal)?;
    let http = kernel.http.client_for(&url)?;
    let headers: HeaderMap = headers
        .into_iter()
        .filter_map(|(name, value)| Some((name.parse().ok()?, value?.parse().ok()?)))
        .collect();
    let custom = headers.iter().map(|(name, value)| (name.clone(), value.clone())).collect();
    let config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(custom);
    let failure =
        match identity().serve(StreamableHttpClientTransport::with_client(http.clone(), config)).await {
            Ok(client) => return Ok(client),
            Err(failure) => failure,
        };
    match older_sse::connect(http, url, headers).await {
        Ok(transport) => identity().serve(transport).await.map_err(|failure| explain(&failure, None)),
        Err(refusal) => Err(explain(&failure, refusal)),
    }
}

/// `status` is what a plain request to the address got, if it got any.
fn explain(failure: &ClientInitializeError, status: Option<u16>) -> Error {
    let (code, message) = match status {
        _ if failure.is_authorization_required() || matches!(status, Some(401 | 403)) => (
            ErrorCode::WrongCredentials,
            "它拒绝了访问。请检查请求头或网址里的密钥；需要在网页上登录授权的服务器还不能使用。",
        ),
        Some(_) => (
            ErrorCode::Unavailable,
            "这个地址不是 MCP 服务器。请对照它的说明检查网址，它通常以 /mcp 或 /sse 结尾。",
        ),
        None => (ErrorCode::Unreachable, "连不上它。请检查网址、网络和代理设置，然后重试。"),
    };
    Error::new(code, message).detail(failure)
}
