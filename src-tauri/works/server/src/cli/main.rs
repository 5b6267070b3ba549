//! `works-square`: the server as a program of its own.

mod user;

use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, Parser};
use tokio::net::{TcpListener, TcpSocket};
use tracing_subscriber::EnvFilter;
use works_server::{CONFIG_FILE, Config, Counts, MASTER_KEY_FILE, Server, Settings};

/// Not 1: a second node on the same computer is likely to want that.
const WORKS_PORT_OFFSET: u16 = 100;
/// A whole school connects in the same second. Beyond this, a client waits a second and tries again.
const BACKLOG: u32 = 4096;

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
            help = "监听地址，默认 127.0.0.1:8600。要让其他电脑访问，请用 0.0.0.0:8600"
        )]
        listen: Option<String>,
    },
    #[command(about = "把全部数据备份到一个文件。服务器可以同时运行")]
    Backup(Archive),
    #[command(about = "把备份恢复到空的数据文件夹或数据库")]
    Restore(Archive),
    #[command(about = "把数据文件夹里的数据库和文件，搬到配置里写的 PostgreSQL 和 S3。请先停止服务器")]
    Move(Data),
    #[command(subcommand, about = "管理账号")]
    User(user::UserCommand),
}

#[derive(Args)]
struct Data {
    #[arg(long, value_name = "DIR", help = "数据文件夹")]
    data_dir: Option<PathBuf>,
    #[arg(long, value_name = "FILE", env = "WORKS_CONFIG", hide_env = true)]
    #[arg(help = "配置文件，默认是数据文件夹里的 works-square.toml")]
    config: Option<PathBuf>,
}

#[derive(Args)]
struct Archive {
    #[command(flatten)]
    data: Data,
    #[arg(help = "备份文件")]
    file: PathBuf,
}

impl Data {
    /// Flags outrank the environment, which outranks the file. No secret has a flag: other users can read those.
    fn config(self) -> anyhow::Result<Config> {
        let chosen = self.data_dir.or_else(|| {
            std::env::var_os("WORKS_DATA_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from)
        });
        let file =
            self.config.or_else(|| Some(chosen.as_ref()?.join(CONFIG_FILE)).filter(|file| file.exists()));
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let settings = Settings::load(file.as_deref(), variables)?;
        let data_dir = chosen
            .or(settings.data_dir.clone())
            .context("还没有指定数据文件夹。请加上 --data-dir，例如 --data-dir ./data。")?;
        let usual = Config::new(data_dir);
        let master_keys = settings.master_key.as_deref().map(works_server::key_from_text).transpose()?;
        Ok(Config {
            database_url: settings.database_url.clone(),
            master_keys: master_keys.unwrap_or(usual.master_keys.clone()),
            settings,
            ..usual
        })
    }

    async fn open(self) -> anyhow::Result<Server> {
        Server::open(self.config()?).await
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    let command = makelore_args::parse();
    let filter = EnvFilter::try_from_env("WORKS_LOG").unwrap_or_else(|_| EnvFilter::new("info,sqlx=warn"));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_ansi(io::stderr().is_terminal());
    log.with_writer(io::stderr).init();
    let outcome = match command {
        Command::Serve { data, listen } => serve(data, listen).await,
        Command::Backup(archive) => back_up(archive).await,
        Command::Restore(archive) => restore(archive).await,
        Command::Move(data) => move_out(data).await,
        Command::User(command) => user::run(command).await,
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    if let Some(cause) = error.source() {
        eprintln!("详情：{cause}");
    }
    ExitCode::FAILURE
}

async fn back_up(Archive { data, file }: Archive) -> anyhow::Result<()> {
    report("备份", works_server::back_up(data.config()?, &file).await?);
    println!("备份里没有主密钥（{MASTER_KEY_FILE}）和配置文件，请另外保管它们。");
    Ok(())
}

async fn restore(Archive { data, file }: Archive) -> anyhow::Result<()> {
    report("恢复", works_server::restore(data.config()?, &file).await?);
    println!(
        "所有人都需要重新登录。请使用原来的主密钥（{MASTER_KEY_FILE}），否则需要在管理台里重新填写服务商的密钥。"
    );
    Ok(())
}

async fn move_out(data: Data) -> anyhow::Result<()> {
    report("搬运", works_server::move_out(data.config()?).await?);
    println!("原来的数据没有删除。现在可以启动服务器，大家不用重新登录。");
    println!("增加节点时，请把它们的 master_key 设成现在的主密钥（默认是 {MASTER_KEY_FILE} 里的文字）。");
    Ok(())
}

fn report(action: &str, Counts { users, files, missing }: Counts) {
    println!("已{action} {users} 个账号和 {files} 个文件。");
    if missing > 0 {
        println!("另有 {missing} 个文件在这之前已经丢失或损坏。请检查服务器的磁盘，并让学生重新保存项目。");
    }
}

async fn serve(data: Data, listen: Option<String>) -> anyhow::Result<()> {
    let config = data.config()?;
    let address = listen.or(config.settings.listen.clone()).unwrap_or("127.0.0.1:8600".into());
    let listener = bind(&address).await?;
    let works = match &config.settings.works_listen {
        Some(address) => bind(address).await?,
        None => bind_beside(listener.local_addr()?, !address.ends_with(":0")).await?,
    };
    // Each stream takes two descriptors, and the usual soft limit is 1,024.
    if let Err(cause) = rlimit::increase_nofile_limit(65_536) {
        tracing::warn!(%cause, "cannot raise the limit on open files");
    }
    let server = Server::open(config).await?;
    server.join().await?;
    let stop = stop_signal()?;
    println!("http://{}", listener.local_addr()?);
    announce(listener.local_addr()?);
    eprintln!("发布的作品使用端口 {}。", works.local_addr()?.port());
    tokio::spawn(server.show_works(works)?);
    if !server.has_administrator().await? {
        eprintln!(
            "还没有管理员。请另开一个终端，运行 works-square user add 用户名 --role admin，并使用同样的 --data-dir、配置文件和环境变量。"
        );
    }
    Ok(server.serve(listener, stop).await?)
}

async fn bind(address: &str) -> anyhow::Result<TcpListener> {
    let advice = || format!("无法监听 {address}。请确认地址形如 0.0.0.0:8600，并且端口没有被其他程序占用。");
    let mut outcome = Err(io::ErrorKind::InvalidInput.into());
    for address in tokio::net::lookup_host(address).await.with_context(advice)? {
        outcome = outcome.or_else(|_: io::Error| listen(address));
    }
    outcome.with_context(advice)
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this would let two programs have the port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// For works. A lesson should not fail for a port that nobody asked for.
async fn bind_beside(main: SocketAddr, is_fixed: bool) -> io::Result<TcpListener> {
    if let Some(port) = main.port().checked_add(WORKS_PORT_OFFSET).filter(|_| is_fixed) {
        match TcpListener::bind((main.ip(), port)).await {
            Ok(listener) => return Ok(listener),
            Err(_) => eprintln!(
                "端口 {port} 被占用了，作品的链接每次启动都会变。请在配置里用 works_listen 指定一个端口。"
            ),
        }
    }
    TcpListener::bind((main.ip(), 0)).await
}

/// A teacher cannot pass on `0.0.0.0`.
fn announce(address: SocketAddr) {
    let mut addresses = vec![address];
    if address.ip().is_unspecified() {
        let networks = if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(|network| network.ip());
        addresses = networks
            .filter(|ip| ip.is_ipv4() && !ip.is_loopback())
            .map(|ip| SocketAddr::new(ip, address.port()))
            .collect();
    }
    eprintln!("Works Square 已启动。");
    for address in addresses {
        eprintln!("服务器地址：{address}    管理台：http://{address}/console/");
    }
    if address.ip().is_loopback() {
        eprintln!("现在只有这台电脑能访问它。要让学生连接，请加上 --listen 0.0.0.0:{}。", address.port());
    }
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
