//! Starts the installed Chrome, Edge or Chromium, with a DevTools pipe and no port.

mod cdp;
mod find;
mod pipe;
mod proxy;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::lease::{Kind, Lease};
use makelore_kernel::process::{LastWords, lines_of};
use makelore_kernel::{Error, ErrorCode, Kernel, Module, Result, blocking, desktop, fs};
use serde_json::json;
use tokio::process::Command;
use tokio::sync::watch;

pub use cdp::{Cdp, Event};
pub use proxy::Proxy;

/// Generous, for a first start on a slow disk with a virus scanner.
const START: Duration = Duration::from_secs(60);
const FAREWELL: Duration = Duration::from_secs(3);
const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--lang=zh-CN",
    "--accept-lang=zh-CN,zh,en",
    // It calls nobody of its own accord.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    // The system's keyring would prompt from a program that the user cannot see.
    "--password-store=basic",
    "--use-mock-keychain",
    "--disk-cache-size=33554432",
    // Or a click that comes before a new page's first frame is dropped.
    "--allow-pre-commit-input",
];

/// A page that comes back from the cache runs no script again, and so would show old code.
const DISABLED_FEATURES: &str =
    "BackForwardCache,Translate,MediaRouter,OptimizationHints,WebUIOmniboxPopup,WebUIOmniboxAimPopup";

#[derive(Clone, PartialEq)]
pub struct Options {
    /// A sandboxed frame in a process of its own is not told that it is on a phone.
    pub emulates_in_frames: bool,
    pub is_windowed: bool,
    /// Frames come at the scale that Chromium was started with, whatever it emulates.
    pub scale: f64,
    pub blocked_ports: Vec<u16>,
    pub proxy: Proxy,
}

/// Dropping it kills the browser.
pub struct Chromium {
    pub cdp: Cdp,
    pub version: String,
    /// Its last words, once it has ended.
    ended: watch::Receiver<Option<String>>,
    _lease: Lease,
}

impl Chromium {
    /// `on_event` is called in the order of the pipe, and so before any later reply is delivered.
    pub async fn launch(
        kernel: &Kernel,
        profile: &Path,
        options: &Options,
        on_event: impl Fn(Event<'_>) + Send + 'static,
    ) -> Result<Self> {
        let folder = profile.to_owned();
        let program =
            blocking(move || fs::create_private_folder(&folder).and_then(|()| find::program())).await?;
        let mut command = Command::new(&program);
        command.args(FLAGS).arg(format!("--user-data-dir={}", profile.display()));
        let of_frames = if options.emulates_in_frames { ",IsolateSandboxedIframes" } else { "" };
        command.arg(format!("--disable-features={DISABLED_FEATURES}{of_frames}"));
        if options.is_windowed {
            // The first hides a warning about the resolver rules.
            command.args(["--test-type", "--window-size=1200,700"]);
        } else {
            command.args(["--headless".into(), format!("--force-device-scale-factor={}", options.scale)]);
            // Or pages are told that there is no mouse, and style themselves for touch.
            command.arg("--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4");
        }
        // Chromium does not start as root otherwise.
        #[cfg(unix)]
        command.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
        command.args(options.proxy.flags(&options.blocked_ports));
        let inherited = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
        for name in inherited.filter(|name| name.starts_with("MAKELORE_")).chain(desktop::window_variables())
        {
            command.env_remove(name);
        }
        // On Linux the language of its own words, such as a file input's, comes from here.
        command.env("LANGUAGE", "zh_CN");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());

        let failed = |detail: &dyn std::fmt::Display| {
            let message = format!(
                "浏览器“{}”没能启动。请确认它能正常打开、没有被杀毒软件或管理策略拦截，然后重试。",
                program.display()
            );
            Error::new(ErrorCode::Unavailable, message).detail(detail)
        };
        let (reader, writer, theirs) = pipe::attach(&mut command).map_err(|cause| failed(&cause))?;
        command.arg("about:blank");
        let lease = |reason| kernel.leases.acquire(Module::Code, Kind::Service, reason);
        let mut tree =
            kernel.processes.spawn(command, lease("开发浏览器")).map_err(|cause| failed(&cause))?;
        drop(theirs);

        let (cdp, carry) = Cdp::over(reader, writer, on_event);
        let ((farewell, ended), carrying) = (watch::channel(None), lease("与开发浏览器通信"));
        carrying.spawn(async move {
            let (mut words, mut lines) =
                (LastWords::default(), futures::stream::iter(tree.take_stderr()).flat_map(lines_of));
            let listen = async {
                while let Some(line) = lines.next().await {
                    words.push(&line);
                }
                std::future::pending().await
            };
            let work = async {
                carry.await;
                // The pipe closes before the profile has been written.
                let _ = tokio::time::timeout(FAREWELL, tree.wait()).await;
            };
            tokio::select! { () = work => {}, () = listen => {} }
            blocking(move || drop(tree)).await;
            farewell.send_replace(Some(words.text()));
        });
        let chromium = Self { cdp, version: String::new(), ended, _lease: carrying };
        match tokio::time::timeout(START, chromium.cdp.call("Browser.getVersion", json!({}))).await {
            Ok(Ok(about)) => {
                let product = about["product"].as_str().unwrap_or_default();
                Ok(Self { version: product.rsplit('/').next().unwrap_or_default().to_owned(), ..chromium })
            }
            Ok(_) => Err(failed(&chromium.ended().await)),
            Err(elapsed) => Err(failed(&elapsed)),
        }
    }

    /// Resolves to its last words.
    pub fn ended(&self) -> impl Future<Output = String> + use<> {
        let mut ended = self.ended.clone();
        async move {
            ended.wait_for(Option::is_some).await.ok().and_then(|words| words.clone()).unwrap_or_default()
        }
    }

    /// Lets it write its profile first.
    pub async fn close(self) {
        self.cdp.send("Browser.close", json!({}));
        let _ = tokio::time::timeout(FAREWELL, self.ended()).await;
    }
}

pub async fn remove_profile(profile: PathBuf) -> Result<()> {
    blocking(move || fs::remove(&profile)).await
}
