//! A project's dev script, run with no terminal until it prints where it serves.

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use futures::StreamExt;
use futures::stream::BoxStream;
use makelore_kernel::lease::Kind;
use makelore_kernel::process::{LastWords, ProcessTree, lines_of};
use makelore_kernel::{Error, ErrorCode, Module, Result, blocking, fs, text, vite};
use regex::Regex;
use serde_json::Value;
use url::Url;

use crate::browser::{DevBrowser, Holder};
use crate::state::ScriptState;

const START: Duration = Duration::from_secs(120);

pub struct Script {
    name: &'static str,
    /// With the scripts that npm runs around it.
    pub text: String,
    pub needs_install: bool,
}

impl Script {
    /// Blocks.
    pub fn of(root: &Path) -> serde_json::Result<Option<Self>> {
        let manifest = Some(root.join("package.json")).filter(|path| path.is_file());
        let Some(decoded) = manifest.and_then(|path| text::decode(&fs::read(&path).ok()??)) else {
            return Ok(None);
        };
        Ok(Self::in_manifest(root, &serde_json::from_str(&decoded.text)?))
    }

    fn in_manifest(root: &Path, manifest: &Value) -> Option<Self> {
        let script = |name: &str| manifest["scripts"][name].as_str().filter(|text| !text.trim().is_empty());
        // Beside a page that works as it is, `start` is more often something else.
        let names =
            if super::pages::index_of(root).is_some() { &["dev"][..] } else { &["dev", "serve", "start"] };
        let name = *names.iter().find(|name| script(name).is_some())?;
        let steps: Vec<_> =
            [&format!("pre{name}"), name, &format!("post{name}")].into_iter().filter_map(script).collect();
        let mut needed = ["dependencies", "devDependencies"]
            .into_iter()
            .filter_map(|field| manifest[field].as_object())
            .flatten();
        let needs_install = needed.any(|(package, _)| !root.join("node_modules").join(package).exists());
        Some(Self { name, text: steps.join(" && "), needs_install })
    }

    /// Whether a page has modules that only this script's bundler can load. Blocks.
    pub fn builds(&self, page: &Path) -> bool {
        let is_bundler = ["vite", "parcel"].iter().any(|name| self.text.contains(name));
        let source = Some(page)
            .filter(|page| is_bundler && super::pages::is_page(page))
            .and_then(|page| text::decode(&fs::read(page).ok()??));
        source.is_some_and(|source| source.text.replace(['"', '\''], "").contains("type=module"))
    }

    /// What starting it runs.
    pub fn command_line(&self) -> String {
        format!(
            "{}npm run {}",
            if self.needs_install { "npm install --ignore-scripts && " } else { "" },
            self.name
        )
    }
}

impl DevBrowser {
    /// Unless it runs or starts already.
    pub(super) fn start_script(self: &Arc<Self>, script: Script) {
        let mut slot = self.preview.script.lock();
        if !matches!(self.state.borrow().preview, ScriptState::Off | ScriptState::Failed { .. }) {
            return;
        }
        let output = String::new();
        self.edit(|state| {
            state.preview = if script.needs_install {
                ScriptState::Installing { output }
            } else {
                ScriptState::Starting { output }
            }
        });
        let browser = self.clone();
        slot.insert(self.kernel.leases.acquire(Module::Code, Kind::Service, "项目的开发服务器")).spawn(
            async move {
                let Err(error) = browser.run_script(script).await;
                browser.report(ScriptState::Failed { error });
            },
        );
    }

    /// A script that was stopped may still have a last line under way.
    fn report(&self, news: ScriptState) {
        self.edit(|state| {
            if state.preview != ScriptState::Off {
                state.preview = news;
            }
        });
    }

    pub async fn script_address(&self, page: &str) -> Result<Url> {
        let mut states = self.state.subscribe();
        let is_settled = |state: &ScriptState| {
            !matches!(state, ScriptState::Installing { .. } | ScriptState::Starting { .. })
        };
        let settled =
            states.wait_for(|state| is_settled(&state.preview)).await.map(|state| state.preview.clone());
        match settled {
            Ok(ScriptState::Running { url }) => super::pages::below(&url, page),
            Ok(ScriptState::Failed { error }) => Err(error),
            _ => Err(Error::cancelled()),
        }
    }

    async fn run_script(self: &Arc<Self>, script: Script) -> Result<std::convert::Infallible> {
        // Hiding the window must not cut an install short.
        let starting = (
            self.hold(Holder::Task),
            self.kernel.leases.acquire(Module::Code, Kind::Work, "正在启动项目预览"),
        );
        let mut words = LastWords::default();
        let failed = |message: &str, words: &LastWords| {
            Error::new(ErrorCode::Unavailable, message).detail(words.text())
        };
        if script.needs_install {
            let (templates, root) = (self.kernel.shell.templates.clone(), self.project.root.clone());
            blocking(move || vite::seed(&templates, &root)).await?;
            // Packages' own install scripts are not what the user was shown.
            let (mut tree, mut lines) = self
                .npm(&["install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=http"])
                .await?;
            while let Some(line) = lines.next().await {
                words.push(&line);
                self.report(ScriptState::Installing { output: words.text() });
            }
            if !tree.wait().await.is_ok_and(|status| status.success()) {
                return Err(failed("项目的依赖没能安装。请检查网络后重试，或者把详情发给智能体。", &words));
            }
            words = LastWords::default();
            self.report(ScriptState::Starting { output: String::new() });
        }

        let (mut tree, mut lines) = self.npm(&["run", script.name]).await?;
        // Some dev servers quit when their input ends.
        let _input = tree.take_stdin();
        let announced = async {
            while let Some(line) = lines.next().await {
                if let Some(url) = address_in(&words.push(&line)) {
                    return Some(url);
                }
                self.report(ScriptState::Starting { output: words.text() });
            }
            None
        };
        let url = match tokio::time::timeout(START, announced).await {
            Ok(Some(url)) => url,
            Ok(None) => {
                return Err(failed(
                    "项目的开发脚本没有启动服务器就退出了。请看看详情，或者把它发给智能体。",
                    &words,
                ));
            }
            Err(_) => {
                return Err(failed(
                    "项目的开发脚本一直没有给出访问地址。请让它输出形如 http://localhost:端口 的地址。",
                    &words,
                ));
            }
        };
        wait_until_listening(&url).await;
        {
            let (mut saved, origin) = (self.saved.lock(), url.origin().ascii_serialization());
            if let Some(earlier) = saved.script_origin.replace(origin.clone()) {
                saved.trail.move_origin(&earlier, &origin);
            }
        }
        self.save().await;
        self.report(ScriptState::Running { url: url.into() });
        drop(starting);
        while let Some(line) = lines.next().await {
            let line = words.push(&line);
            self.console.send_if_modified(|console| console.hear_server(&line));
        }
        Err(failed("项目的开发服务器退出了。请重新预览，或者把详情发给智能体。", &words))
    }

    async fn npm(&self, arguments: &[&str]) -> Result<(ProcessTree, BoxStream<'static, Vec<u8>>)> {
        let mut command = self.kernel.program("npm", &self.project.root).await?;
        command.args(arguments).envs([
            ("BROWSER", "none"),
            ("HOST", "127.0.0.1"),
            ("npm_config_update_notifier", "false"),
        ]);
        let lease = self.kernel.leases.acquire(Module::Code, Kind::Service, "运行 npm");
        let mut tree = self.kernel.processes.spawn(command, lease).map_err(|cause| {
            Error::new(ErrorCode::Unavailable, "npm 无法启动。请确认它没有被杀毒软件拦截，然后重试。")
                .detail(cause)
        })?;
        let lines = futures::stream::select_all(
            tree.take_stdout().map(lines_of).into_iter().chain(tree.take_stderr().map(lines_of)),
        );
        Ok((tree, lines.boxed()))
    }
}

/// Some servers print their address before they listen.
async fn wait_until_listening(url: &Url) {
    let address =
        format!("{}:{}", url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or_default());
    let listening = async {
        while tokio::net::TcpStream::connect(&address).await.is_err() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    };
    let _ = tokio::time::timeout(Duration::from_secs(20), listening).await;
}

fn address_in(line: &str) -> Option<Url> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let whole = r"(?<scheme>https?)://(?<host>localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(?<port>\d+)(?<path>/[\w./-]*)?";
        Regex::new(&format!(
            r"(?i){whole}|(?:listening|running|started|监听|运行|启动).*?(?:port|端口)\W*(?<bare>\d{{4,5}})\b"
        ))
        .expect("the pattern is a constant")
    });
    // npm echoes the script, and a proxy's notice names some other server.
    let found = ADDRESS
        .captures(line)
        .filter(|_| !line.starts_with('>') && !line.to_lowercase().contains("proxy"))?;
    let part = |name, default| found.name(name).map_or(default, |part| part.as_str());
    let host = Some(part("host", "localhost"))
        .filter(|host| !["0.0.0.0", "[::]"].contains(host))
        .unwrap_or("localhost");
    Url::parse(&format!(
        "{}://{host}:{}{}",
        part("scheme", "http"),
        part("port", part("bare", "")),
        part("path", "/")
    ))
    .ok()
}

#[cfg(test)]
mod tests {
    fn check(line: &str, expected: Option<&str>) {
        assert_eq!(super::address_in(line).map(String::from).as_deref(), expected, "{line}");
    }

    #[test]
    fn a_broken_manifest_is_not_taken_for_none() {
        let folder = tempfile::tempdir().unwrap();
        let read = |manifest: &str| {
            std::fs::write(folder.path().join("package.json"), manifest).unwrap();
            super::Script::of(folder.path())
                .map(|script| script.map(|script| script.text))
                .map_err(|cause| cause.line())
        };
        assert_eq!(
            read("\u{feff}{\"scripts\":{\"dev\":\"vite\",\"predev\":\"gen\"}}"),
            Ok(Some("gen && vite".into()))
        );
        assert_eq!(read("{}"), Ok(None));
        assert_eq!(read("{\"scripts\":{},\n}"), Err(2));
    }

    #[test]
    fn a_server_is_found_by_what_it_prints() {
        check("  ➜  Local:   http://localhost:5173/game/", Some("http://localhost:5173/game/"));
        check("ready on http://0.0.0.0:3000, url", Some("http://localhost:3000/"));
        check("Server listening on port 8080", Some("http://localhost:8080/"));
        check("服务已启动，端口：3000", Some("http://localhost:3000/"));
        check("Port 5173 is in use, trying another one...", None);
        check("> wait-on http://localhost:4000 && vite", None);
        check("[HPM] Proxy created: /api -> http://localhost:9000", None);
        check("See https://vite.dev:443/guide", None);
    }
}
