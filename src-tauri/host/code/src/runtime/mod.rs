//! The agent server: one Node process that hosts a Pi session for each open [`Channel`].
//!
//! It starts with the first channel and ends with the last. If it dies, every channel ends, and
//! the next one to open starts exactly one new server. Extensions cannot be unloaded, so another set of
//! them gets another process, and the old one ends with its last channel.

mod culprit;
mod entry;
mod protocol;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures::{FutureExt, StreamExt};
use makelore_kernel::agent::Extension;
use makelore_kernel::lease::{Kind, Lease};
use makelore_kernel::process::{LastWords, ProcessTree, lines_of, messages_of};
use makelore_kernel::text::parse_javascript_json;
use makelore_kernel::{Error, ErrorCode, Id, Kernel, Module, Result, blocking};
use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use culprit::Suspects;
pub use entry::{Block, Entry, StopReason, StoredMessage, Tokens};
use protocol::{Broken, Envelope};
pub use protocol::{Command, DeltaKind, Dialog, Event, ExtensionCall, ModelSpec, SessionSpec};

/// Generous, for a first start on a slow disk with a virus scanner.
const OPEN_TIMEOUT: Duration = Duration::from_secs(60);
/// A server that has said nothing to anyone for this long, though it was asked, is frozen.
const SILENCE: Duration = Duration::from_secs(9);
/// How long extensions get to shut down, once their last channel has closed.
const FAREWELL: Duration = Duration::from_secs(2);
/// All that the server inherits. Provider keys and `NODE_OPTIONS` are not among them.
const INHERITED: [&str; 7] =
    ["SystemRoot", "TEMP", "TMP", "TMPDIR", "NODE_EXTRA_CA_CERTS", "SSL_CERT_DIR", "SSL_CERT_FILE"];
/// What extensions get besides, to find the user's programs and files.
const FOR_EXTENSIONS: [&str; 10] =
    ["PATH", "PATHEXT", "HOME", "USER", "LANG", "SHELL", "ComSpec", "USERPROFILE", "APPDATA", "LOCALAPPDATA"];

/// Where the runtime that ships with the app is.
#[derive(Clone)]
pub struct RuntimePaths {
    pub node: PathBuf,
    /// The agent server's `main.js`.
    pub script: PathBuf,
    /// A folder of our own, for Node's compile cache and in place of `~/.pi`.
    pub cache: PathBuf,
    /// The app's own data, which says among other things which extensions run.
    pub data: PathBuf,
    /// Holds a folder for each built-in skill.
    pub skills: PathBuf,
}

pub struct AgentServer {
    kernel: Kernel,
    paths: RuntimePaths,
    /// Only for whoever reads the process list.
    arguments: Vec<String>,
    running: Mutex<Weak<Process>>,
}

struct Process {
    lines: UnboundedSender<Vec<u8>>,
    routes: Arc<Mutex<Routes>>,
    suspects: Arc<Suspects>,
    /// Dropping it kills the process.
    pipes: Mutex<Option<Lease>>,
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(pipes) = self.pipes.get_mut().take_if(|_| !self.suspects.extensions.is_empty()) {
            pipes.run(async { tokio::time::sleep(FAREWELL).await });
        }
    }
}

#[derive(Default)]
struct Routes {
    channels: HashMap<Id, UnboundedSender<Event>>,
    /// How the process ended, once it has.
    ended: Option<String>,
    /// The package whose extension ended it.
    culprit: Option<String>,
    last_heard: Option<Instant>,
}

impl Routes {
    /// The culprit is set aside first, so that whoever hears of the end starts a server without it.
    fn end(&mut self, how: String, suspects: &Suspects) {
        *self = Self { culprit: suspects.convict(&how), ended: Some(how), ..Self::default() };
    }
}

impl AgentServer {
    pub fn new(kernel: Kernel, paths: RuntimePaths) -> Self {
        Self { kernel, paths, arguments: Vec::new(), running: Mutex::default() }
    }

    /// A server of its own, so that its crash is nobody else's.
    pub fn for_subagent(&self, position: usize) -> Self {
        Self {
            arguments: vec!["subagent".into(), position.to_string()],
            ..Self::new(self.kernel.clone(), self.paths.clone())
        }
    }

    /// A channel with no session on it yet. It keeps the process alive.
    pub async fn connect(&self, extensions: &[Extension]) -> Result<Channel> {
        let variables = if extensions.is_empty() {
            Vec::new()
        } else {
            self.kernel.user_variables(&FOR_EXTENSIONS).await
        };
        let mut running = self.running.lock();
        let fits = |process: &Arc<Process>| {
            process.suspects.extensions == extensions && process.routes.lock().ended.is_none()
        };
        let process = match running.upgrade().filter(fits) {
            Some(process) => process,
            None => Arc::new(self.start(extensions, variables)?),
        };
        *running = Arc::downgrade(&process);
        let (id, (sender, events)) = (Id::random(), unbounded_channel());
        let mut routes = process.routes.lock();
        if routes.ended.is_none() {
            routes.channels.insert(id.clone(), sender);
        }
        drop(routes);
        Ok(Channel { id, process, events, opening_since: None })
    }

    fn start(&self, extensions: &[Extension], variables: Vec<(OsString, OsString)>) -> Result<Process> {
        let RuntimePaths { node, script, cache, .. } = &self.paths;
        if let Some(missing) = [node, script].into_iter().find(|path| !path.is_file()) {
            let message = "Makelore 的安装不完整，缺少智能体运行所需的文件。请重新安装。";
            return Err(Error::new(ErrorCode::Unavailable, message).detail(missing.display()));
        }
        makelore_kernel::fs::create_private_folder(cache)?;
        let mut command = tokio::process::Command::new(node);
        command
            .arg(script)
            .args(&self.arguments)
            .current_dir(cache)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
            .env_clear()
            .envs(INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.envs([("PI_OFFLINE", "1"), ("NODE_USE_SYSTEM_CA", "1")]);
        command.envs([("PI_CODING_AGENT_DIR", cache.join("pi")), ("NODE_COMPILE_CACHE", cache.join("node"))]);
        let suspects = Arc::new(Suspects::new(extensions, cache));
        command.envs(variables).envs((!extensions.is_empty()).then_some((culprit::VARIABLE, &suspects.file)));

        let lease = |reason| self.kernel.leases.acquire(Module::Code, Kind::Service, reason);
        let tree = self.kernel.processes.spawn(command, lease("智能体服务")).map_err(|cause| {
            Error::new(ErrorCode::AgentServer, "智能体服务无法启动。请确认它没有被杀毒软件拦截，然后重试。")
                .detail(cause)
        })?;
        let (lines, outgoing) = unbounded_channel();
        let (pipes, routes) = (lease("与智能体服务通信"), Arc::<Mutex<Routes>>::default());
        let (shared_routes, shared_suspects) = (routes.clone(), suspects.clone());
        pipes.spawn(async move {
            let Some(ended) = carry(tree, outgoing, &routes).await else { return };
            tracing::warn!(ended, "the agent server ended");
            blocking(move || routes.lock().end(ended, &suspects)).await;
        });
        Ok(Process {
            lines,
            routes: shared_routes,
            suspects: shared_suspects,
            pipes: Mutex::new(Some(pipes)),
        })
    }
}

/// Carries lines both ways until the process ends, and says how it did. `None` when we let it go.
async fn carry(
    mut tree: ProcessTree,
    mut outgoing: UnboundedReceiver<Vec<u8>>,
    routes: &Mutex<Routes>,
) -> Option<String> {
    let (mut stdin, stdout, stderr) = (tree.take_stdin()?, tree.take_stdout()?, tree.take_stderr()?);
    let write = async move {
        while let Some(line) = outgoing.recv().await {
            // A broken pipe means that the process is ending, which `read` reports.
            let _ = stdin.write_all(&line).await;
        }
    };
    let read = async {
        let mut lines = messages_of(stdout, b'\n');
        while let Some(line) = lines.next().await {
            match parse_javascript_json::<Envelope<Event>>(&line) {
                Ok(Envelope { channel, body }) => {
                    let mut routes = routes.lock();
                    routes.last_heard = Some(Instant::now());
                    if let Some(route) = routes.channels.get(&channel) {
                        let _ = route.send(body);
                    }
                }
                Err(cause) => tracing::error!(%cause, "unreadable line from the agent server"),
            }
        }
    };
    let last_words = async {
        let (mut lines, mut kept) = (lines_of(stderr), LastWords::default());
        while let Some(line) = lines.next().await {
            let line = kept.push(&line);
            tracing::warn!(line, "agent server");
        }
        kept.text()
    };
    let mut ending = std::pin::pin!(futures::future::join(read, last_words));
    let ((), last_words) = tokio::select! {
        ended = &mut ending => ended,
        // The end of its input tells it to go, for as long as its lease lasts.
        () = write => return ending.map(|_| None).await,
    };
    Some(
        format!(
            "{}\n{last_words}",
            tree.wait().await.map_or_else(|cause| cause.to_string(), |status| status.to_string())
        )
        .trim_end()
        .to_owned(),
    )
}

/// One conversation's line to its session. Dropping it closes the session.
pub struct Channel {
    id: Id,
    process: Arc<Process>,
    events: UnboundedReceiver<Event>,
    /// Set while `open` waits.
    opening_since: Option<Instant>,
}

impl Channel {
    pub async fn open(&mut self, spec: &SessionSpec) -> Result<()> {
        self.send(Command::Open(spec));
        self.opening_since = Some(Instant::now());
        let detail = match tokio::time::timeout(OPEN_TIMEOUT, self.next()).await {
            Ok(Ok(Event::Opened { broken })) => {
                self.opening_since = None;
                if broken.is_empty() {
                    return Ok(());
                }
                let extensions = spec.extensions.clone();
                let set_aside = move |Broken { extension: id, message }| {
                    extensions
                        .iter()
                        .filter(|one| one.id == id)
                        .for_each(|one| (one.set_aside)(message.clone()));
                };
                blocking(move || broken.into_iter().for_each(set_aside)).await;
                "an extension did not load".into()
            }
            Ok(Err(ended)) => return Err(ended),
            Ok(Ok(Event::Failed { message })) => message,
            Ok(Ok(other)) => format!("unexpected {other:?}"),
            Err(elapsed) => {
                self.end_server_if_silent();
                elapsed.to_string()
            }
        };
        Err(Error::new(
            ErrorCode::AgentServer,
            "没能为这个对话准备好智能体。请重试；如果仍然不行，请新建一个对话。",
        )
        .detail(detail))
    }

    /// Nothing is sent again: if the server dies first, `next` says so.
    pub fn send(&self, command: Command<'_>) {
        match serde_json::to_vec(&Envelope { channel: self.id.clone(), body: command }) {
            Ok(mut line) => {
                line.push(b'\n');
                let _ = self.process.lines.send(line);
            }
            Err(cause) => tracing::error!(%cause, "cannot write a command"),
        }
    }

    /// Fails once the server has died and all that it said has been read. Safe to cancel.
    pub async fn next(&mut self) -> Result<Event> {
        self.events.recv().await.ok_or_else(|| {
            let Routes { ended, culprit, .. } = &*self.process.routes.lock();
            let cause = match culprit {
                Some(name) => format!("插件“{name}”的扩展让智能体服务崩溃了，它已被停用"),
                None => "智能体服务意外退出了".into(),
            };
            Error::new(
                ErrorCode::AgentServer,
                format!("{cause}。已有的对话都还在，重新发送或继续即可，服务会自动重启。"),
            )
            .detail(ended.as_deref().unwrap_or_default())
        })
    }

    /// For a channel that gets no answer. A server that still serves others is left alone.
    pub fn end_server_if_silent(&self) {
        let mut routes = self.process.routes.lock();
        if routes.ended.is_none() && routes.last_heard.is_none_or(|heard| heard.elapsed() >= SILENCE) {
            routes.end("it stopped answering".into(), &self.process.suspects);
            self.process.pipes.lock().take();
        }
    }

    pub fn is_alive(&self) -> bool {
        !self.events.is_closed()
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        if self.opening_since.is_some_and(|since| since.elapsed() >= SILENCE) {
            self.end_server_if_silent();
        }
        self.process.routes.lock().channels.remove(&self.id);
        self.send(Command::Close);
    }
}
