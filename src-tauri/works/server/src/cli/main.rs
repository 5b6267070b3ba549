//! `works-square`: the server as a program of its own.

mod user;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, Parser};
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;
use works_server::{Config, Server, Settings};

#[derive(Parser)]
#[command(name = "works-square", version, about = "Works Square：Makelore 的服务器")]
enum Command {
    #[command(about = "启动服务器")]
    Serve {
        #[command(flatten)]
        data: Data,
        #[arg(
            long,
            value_name = "ADDR",
            default_value = "127.0.0.1:8600",
            help = "监听地址，默认 127.0.0.1:8600"
        )]
        listen: String,
    },
    #[command(subcommand, about = "管理账号")]
    User(user::UserCommand),
}

#[derive(Args)]
struct Data {
    #[arg(
        long,
        value_name = "DIR",
        help = "数据文件夹。要改用 PostgreSQL，请设置环境变量 WORKS_DATABASE_URL"
    )]
    data_dir: PathBuf,
    #[arg(long, value_name = "FILE", help = "配置文件，默认是数据文件夹里的 works-square.toml")]
    config: Option<PathBuf>,
}

impl Data {
    async fn open(self) -> anyhow::Result<Server> {
        // Not a flag: the URL holds a password, and other users can read argument lists.
        let database_url = std::env::var("WORKS_DATABASE_URL").ok().filter(|url| !url.is_empty());
        let settings = Settings::load(&self.data_dir, self.config.as_deref())?;
        Server::open(Config { database_url, settings, ..Config::new(self.data_dir) }).await
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let command = makelore_args::parse();
    let filter = EnvFilter::try_from_env("WORKS_LOG").unwrap_or_else(|_| EnvFilter::new("info,sqlx=warn"));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_ansi(io::stderr().is_terminal());
    log.with_writer(io::stderr).init();
    let outcome = match command {
        Command::Serve { data, listen } => serve(data, &listen).await,
        Command::User(command) => user::run(command).await,
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    if let Some(cause) = error.source() {
        eprintln!("详情：{cause}");
    }
    ExitCode::FAILURE
}

async fn serve(data: Data, address: &str) -> anyhow::Result<()> {
    let listener = TcpListener::bind(address).await.with_context(|| {
        format!("无法监听 {address}。请确认地址形如 0.0.0.0:8600，并且端口没有被其他程序占用。")
    })?;
    let server = data.open().await?;
    let stop = stop_signal()?;
    println!("http://{}", listener.local_addr()?);
    Ok(server.serve(listener, stop).await?)
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
