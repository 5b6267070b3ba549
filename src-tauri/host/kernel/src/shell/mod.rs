//! The environment that commands run in, whether an agent's, a dev script or an MCP server: the user's own.

mod interpreter;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use tokio::sync::OnceCell;

use crate::lease::Kind;
use crate::process::ProcessTree;
use crate::{Error, ErrorCode, Kernel, Module, Result};
use interpreter::Interpreter;
pub use interpreter::advice_for_models;

/// Where `makelore-cli` takes its key from. No command may see it.
pub const KEY_VARIABLE: &str = "MAKELORE_API_KEY";
const PROFILE_TIMEOUT: Duration = Duration::from_secs(8);

type Variables = HashMap<OsString, OsString>;

/// It is found out on first use.
#[derive(Clone)]
pub struct Shell {
    /// The one that ships with the app.
    pub node: PathBuf,
    /// Holds a folder for each template of a project.
    pub templates: PathBuf,
    /// Folders of programs that ship with the app, and come before the user's own.
    tools: Vec<PathBuf>,
    /// Empty for npm's own setting.
    registry: Arc<Mutex<String>>,
    found: Arc<OnceCell<Environment>>,
}

impl Shell {
    pub fn new(node: PathBuf, templates: PathBuf, tools: Vec<PathBuf>) -> Self {
        Self { node, templates, tools, registry: Arc::default(), found: Arc::default() }
    }

    pub fn npm_script(&self) -> PathBuf {
        self.node
            .with_file_name(if cfg!(windows) { "node_modules" } else { "../lib/node_modules" })
            .join("npm/bin/npm-cli.js")
    }

    /// For every command from now on.
    pub fn set_registry(&self, url: &str) {
        *self.registry.lock() = url.into();
    }
}

impl Kernel {
    /// For an agent's command, with no input.
    pub async fn script(&self, script: &str, folder: &Path) -> Result<Command> {
        let environment = self.environment().await;
        let interpreter = Interpreter::find(environment.path())?;
        let mut command = self.command(environment, interpreter.program().to_owned(), folder);
        interpreter.pass(script, command.stdin(Stdio::null()));
        Ok(command)
    }

    /// A program on the user's PATH, or at a path, with all three streams piped. It needs no bash.
    pub async fn program(&self, name: &str, folder: &Path) -> Result<Command> {
        let environment = self.environment().await;
        let found = which::which_in(name, environment.path(), folder).map_err(|cause| {
            let message = format!("这台电脑上找不到程序“{name}”。请先安装它，或者写出它的完整路径。");
            Error::new(ErrorCode::NotFound, message).detail(cause)
        })?;
        Ok(self.command(environment, found, folder))
    }

    /// The npm that ships with the app, whose flags we know, with the user's own configuration.
    pub async fn shipped_npm(&self, folder: &Path) -> Command {
        let mut command = self.command(self.environment().await, self.shell.node.clone(), folder);
        command.arg(self.shell.npm_script());
        command
    }

    /// Those of the user's variables that `names` lists.
    pub async fn user_variables(&self, names: &[&str]) -> Vec<(OsString, OsString)> {
        let all = self.environment().await.variables.clone().into_iter();
        all.filter(|(name, _)| names.iter().any(|wanted| name.eq_ignore_ascii_case(wanted))).collect()
    }

    async fn environment(&self) -> &Environment {
        self.shell.found.get_or_init(|| Environment::discover(self)).await
    }

    fn command(&self, environment: &Environment, program: PathBuf, folder: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(folder).env_clear().envs(&environment.variables).env("PWD", folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let registry = self.shell.registry.lock().clone();
        if !registry.is_empty() {
            command.env_remove("NPM_CONFIG_REGISTRY").env("npm_config_registry", registry);
        }
        self.http.pass_proxy_to(&mut command);
        command
    }
}

/// By npm's own code for the failure, since a package's name may hold any word.
pub fn npm_was_offline(last_words: &str) -> bool {
    let mut codes = last_words.lines().filter_map(|line| line.strip_prefix("npm error code "));
    codes.any(|code| {
        ["ECONN", "TIME", "ENOTFOUND", "EAI_", "UNREACH", "CERT", "E5"].iter().any(|part| code.contains(part))
    })
}

struct Environment {
    variables: Variables,
    /// A profile may start an SSH agent, which the variables then point to.
    _login: Option<ProcessTree>,
}

impl Environment {
    /// An app that is started from the desktop has not read the login profile, so this does.
    async fn discover(kernel: &Kernel) -> Self {
        let Shell { node, tools, .. } = &kernel.shell;
        let mut variables: Variables = std::env::vars_os().collect();
        let (profile, login) = if cfg!(unix) { read_profile(kernel).await.unzip() } else { (None, None) };
        let folders = |path: Option<OsString>| {
            path.map_or_else(Vec::new, |path| std::env::split_paths(&path).collect())
        };
        let from_profile =
            folders(profile.as_ref().and_then(|profile| profile.get(&OsString::from("PATH")).cloned()));
        variables.extend(profile.into_iter().flatten());

        // First what only the launching terminal had, such as an active virtual environment.
        // Last our Node, so that a project builds on a computer that has none.
        let mut path = folders(std::env::var_os("PATH"));
        path.retain(|folder| !from_profile.contains(folder));
        path.extend(from_profile.into_iter().chain(node.parent().map(PathBuf::from)));
        // Before all, since the `python` that Windows comes with only opens its store.
        path.splice(..0, tools.iter().cloned());
        variables.extend((!tools.is_empty()).then(|| ("UV_PYTHON_DOWNLOADS".into(), "manual".into())));
        let ours = crate::desktop::window_variables();
        variables.retain(|name, _| !ours.iter().any(|own| name == own.as_str()));
        variables.retain(|name, _| name != KEY_VARIABLE && !name.eq_ignore_ascii_case("PATH"));
        variables.extend(std::env::join_paths(path).ok().map(|path| ("PATH".into(), path)));
        // Nobody is there to page through output or type a password.
        let unattended = [
            ("TERM", "dumb"),
            ("NO_COLOR", "1"),
            ("PAGER", "cat"),
            ("GIT_PAGER", "cat"),
            ("GIT_TERMINAL_PROMPT", "0"),
        ];
        variables.extend(unattended.map(|(name, value)| (name.into(), value.into())));
        Self { variables, _login: login }
    }

    fn path(&self) -> Option<&OsString> {
        self.variables.get(&OsString::from("PATH"))
    }
}

async fn read_profile(kernel: &Kernel) -> Option<(Variables, ProcessTree)> {
    const EDGE: &[u8] = b"MAKELORE_ENVIRONMENT";
    let mut command = Command::new(std::env::var_os("SHELL").unwrap_or_else(|| "/bin/sh".into()));
    // Interactive too, since nvm and conda put themselves in `.bashrc`. A profile may print, hence the edges.
    let edge = r"printf '\000MAKELORE_ENVIRONMENT\000'";
    command.args(["-l", "-i", "-c", &format!("{edge}; env -0; {edge}")]).env_remove(KEY_VARIABLE);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let lease = kernel.leases.acquire(Module::Code, Kind::Service, "命令的登录环境");
    let mut tree = kernel.processes.spawn(command, lease).ok()?;
    let mut entries = BufReader::new(tree.take_stdout()?).split(0);
    let read = async {
        while entries.next_segment().await.ok()?? != EDGE {}
        let mut variables = Variables::new();
        loop {
            let entry = entries.next_segment().await.ok()??;
            if entry == EDGE {
                return Some(variables);
            }
            let entry = String::from_utf8(entry).unwrap_or_default();
            variables.extend(entry.split_once('=').map(|(name, value)| (name.into(), value.into())));
        }
    };
    let variables = tokio::time::timeout(PROFILE_TIMEOUT, read).await.ok().flatten();
    if variables.is_none() {
        tracing::warn!("the login shell gave no environment");
    }
    Some((variables?, tree))
}
