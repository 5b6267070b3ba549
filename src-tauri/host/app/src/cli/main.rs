//! `makelore-cli`: the same host as the app's, with no window.

mod run;
mod serve;

use std::process::ExitCode;

use clap::Parser;
use makelore_kernel::{Error, Result};

#[derive(Parser)]
#[command(name = "makelore-cli", version, about = "Makelore 的命令行")]
enum Command {
    #[command(about = "让智能体在一个文件夹里完成一轮任务")]
    #[command(
        after_help = "API 密钥从环境变量 MAKELORE_API_KEY 读取。结论写到标准输出，过程写到标准错误；成功时退出码为 0，否则为 1。"
    )]
    Run(run::Arguments),
    #[command(about = "在浏览器里打开界面，用于开发和测试")]
    Serve(serve::Arguments),
    #[command(about = "检查安装的文件是否完整")]
    Check,
    /// Prints the interface's TypeScript types.
    #[command(hide = true)]
    Bindings {
        #[arg(long)]
        console: bool,
    },
    /// Started by the host, to build a project for publishing.
    #[command(hide = true)]
    ReleaseWorker,
    /// Started by the host, to end its processes if it is killed.
    #[cfg(unix)]
    #[command(hide = true)]
    Watchdog { mark: String },
}

fn main() -> ExitCode {
    let outcome = match makelore_args::parse() {
        Command::Run(arguments) => block_on(run::run(arguments)),
        Command::Serve(arguments) => block_on(serve::serve(arguments)),
        Command::Check => check(),
        Command::Bindings { console } => {
            print!("{}", if console { makelore_app::console_contract() } else { makelore_app::bindings() });
            Ok(())
        }
        Command::ReleaseWorker => makelore_publish::worker::run(),
        #[cfg(unix)]
        Command::Watchdog { mark } => {
            makelore_kernel::process::watchdog::run(&mark);
            Ok(())
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("{}", run::printable(&error.to_string()));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn check() -> Result<()> {
    let unpackaged =
        || Error::invalid("这是从源代码构建的开发版，没有可以检查的文件清单。请对安装好的 Makelore 运行。");
    let files = makelore_app::Paths::discover()?.installation()?.ok_or_else(unpackaged)?.verify()?;
    println!("安装完整，已检查 {files} 个文件。");
    Ok(())
}

fn block_on(command: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Runtime::new().map_err(Error::internal)?;
    let outcome = runtime.block_on(command);
    // A thread may still be waiting for a line from the terminal.
    runtime.shutdown_background();
    outcome
}

/// Resolves at Ctrl-C, or when the system asks the program to end. Listens from the call on.
fn asked_to_stop() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signals = {
        use tokio::signal::unix::{SignalKind, signal};
        [
            signal(SignalKind::interrupt()).map_err(Error::internal)?,
            signal(SignalKind::terminate()).map_err(Error::internal)?,
        ]
    };
    #[cfg(windows)]
    let mut signals = [tokio::signal::windows::ctrl_c().map_err(Error::internal)?];
    Ok(async move {
        futures::future::select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
    })
}
