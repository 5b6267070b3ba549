//! `makelore-cli run`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use makelore_app::Paths;
use makelore_code::headless::{self, Console, Turn};
use makelore_code::{Engine, PermissionMode};
use makelore_kernel::shell::KEY_VARIABLE;
use makelore_kernel::{ErrorCode, Result, blocking};
use tokio::runtime::Handle;

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_name = "DIR", help = "项目文件夹")]
    project: PathBuf,
    #[arg(long, value_name = "URL", help = "模型的接口地址")]
    base_url: String,
    #[arg(long, value_name = "ID", help = "模型 ID")]
    model: String,
    #[arg(long, value_name = "MODE", default_value = "edit")]
    #[arg(help = "plan（仅规划）、ask（逐次确认）、edit（自动接受编辑，默认）或 full（完全访问）")]
    permission: Mode,
    #[arg(long = "continue", help = "接着这个文件夹里上一次命令行对话")]
    resume: bool,
    #[arg(help = "要智能体做的事")]
    prompt: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Plan,
    Ask,
    Edit,
    Full,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    // The key is in our environment.
    makelore_kernel::process::hide_from_children();
    let turn = Turn {
        folder: arguments.project,
        base_url: arguments.base_url,
        api_key: std::env::var_os(KEY_VARIABLE).unwrap_or_default().to_string_lossy().into_owned(),
        model_id: arguments.model,
        permission: match arguments.permission {
            Mode::Plan => PermissionMode::Plan,
            Mode::Ask => PermissionMode::Ask,
            Mode::Edit => PermissionMode::Edit,
            Mode::Full => PermissionMode::Full,
        },
        resume: arguments.resume,
        prompt: arguments.prompt,
    };
    let paths = Paths::discover()?;
    paths.require_whole()?;
    let kernel = makelore_app::kernel(&paths, Handle::current());
    let outcome =
        headless::run(Engine::new(kernel.clone(), paths.runtime()), turn, &Terminal, crate::asked_to_stop()?)
            .await;
    kernel.leases.shut_down().await;
    let conclusion = outcome.map_err(|mut error| {
        if error.code == ErrorCode::ModelKey {
            error.message += &format!("命令行从环境变量 {KEY_VARIABLE} 读取密钥。");
        }
        error
    })?;
    let mut stdout = io::stdout();
    let conclusion = if stdout.is_terminal() { printable(&conclusion) } else { conclusion };
    // The reader may have gone, as `head` does.
    let _ = writeln!(stdout, "{conclusion}");
    Ok(())
}

/// A model's text must not drive the terminal, least of all hide what is being approved.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n' && letter != '\t', "\u{fffd}")
}

struct Terminal;

impl Console for Terminal {
    fn progress(&self, line: &str) {
        let _ = writeln!(io::stderr(), "{}", printable(line));
    }

    async fn approve(&self, question: &str) -> bool {
        if !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
            self.progress(
                "  这一步需要确认，但没有终端可以询问，已拒绝。要允许它，请加上 --permission full。",
            );
            return false;
        }
        eprint!("{} [y/N] ", printable(question));
        let answer =
            blocking(|| io::stdin().lines().next()).await.and_then(io::Result::ok).unwrap_or_default();
        ["y", "yes", "ｙ", "是"].contains(&answer.trim().to_lowercase().as_str())
    }
}
