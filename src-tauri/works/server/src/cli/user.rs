//! `works-square user`.

use std::io::{self, IsTerminal};

use anyhow::{Context, ensure};
use clap::{Args, Subcommand, ValueEnum};
use works_server::{Change, User, role_name};
use works_wire::auth::{Login, Module, Role};

use crate::Data;

#[derive(Subcommand)]
pub enum UserCommand {
    #[command(about = "添加账号。密码在终端里输入，或从标准输入读取一行")]
    Add {
        #[command(flatten)]
        who: Who,
        #[command(flatten)]
        fields: Fields,
    },
    #[command(about = "修改账号的角色、手机号、班级或模块开关")]
    Set {
        #[command(flatten)]
        who: Who,
        #[command(flatten)]
        fields: Fields,
    },
    #[command(about = "重置密码，并让这个账号在所有电脑上退出登录")]
    Password(Who),
    #[command(about = "列出所有账号")]
    List(Data),
}

#[derive(Args)]
pub struct Who {
    #[command(flatten)]
    data: Data,
    #[arg(help = "用户名")]
    username: String,
}

#[derive(Args)]
pub struct Fields {
    #[arg(long, help = "admin（管理员）、teacher（教师）或 student（学生，新账号的默认值）")]
    role: Option<RoleName>,
    #[arg(long, help = "姓名")]
    name: Option<String>,
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help = "教师任教的班级，用逗号分隔")]
    teaches: Option<Vec<String>>,
    #[arg(long, help = "停用账号")]
    disable: bool,
    #[arg(long, conflicts_with = "disable", help = "重新启用账号")]
    enable: bool,
    #[arg(long, help = "用于短信登录的手机号；留空则移除")]
    phone: Option<String>,
    #[arg(long, value_name = "NAME", help = "班级名称，没有就新建；留空则移出班级")]
    class: Option<String>,
    #[arg(
        long,
        value_name = "MODULES",
        value_delimiter = ',',
        help = "开通这些模块：code、canvas、robot、learning，用逗号分隔"
    )]
    open: Vec<ModuleName>,
    #[arg(long, value_name = "MODULES", value_delimiter = ',', help = "关闭这些模块")]
    close: Vec<ModuleName>,
    #[arg(long, value_name = "MODULES", value_delimiter = ',', help = "让这些模块跟随班级和服务器的设置")]
    inherit: Vec<ModuleName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RoleName {
    Admin,
    Teacher,
    Student,
}

#[derive(Clone, Copy, ValueEnum)]
enum ModuleName {
    Code,
    Canvas,
    Robot,
    Learning,
}

impl From<Fields> for Change {
    fn from(fields: Fields) -> Self {
        let role = fields.role.map(|role| match role {
            RoleName::Admin => Role::Admin,
            RoleName::Teacher => Role::Teacher,
            RoleName::Student => Role::Student,
        });
        let module = |name| match name {
            ModuleName::Code => Module::Code,
            ModuleName::Canvas => Module::Canvas,
            ModuleName::Robot => Module::Robot,
            ModuleName::Learning => Module::Learning,
        };
        let switches = [(fields.inherit, None), (fields.open, Some(true)), (fields.close, Some(false))]
            .into_iter()
            .flat_map(|(names, open)| names.into_iter().map(move |name| (module(name), open)));
        Self {
            role,
            name: fields.name,
            teaches: fields.teaches.map(|names| names.into_iter().filter(|name| !name.is_empty()).collect()),
            disabled: (fields.disable || fields.enable).then_some(fields.disable),
            allowance: None,
            phone: fields.phone,
            department: fields.class,
            switches: switches.collect(),
        }
    }
}

pub async fn run(command: UserCommand) -> anyhow::Result<()> {
    match command {
        UserCommand::Add { who: Who { data, username }, fields } => {
            let server = data.open().await?;
            let user =
                server.create_user(Login { username, password: read_password()? }, fields.into()).await?;
            println!("已添加账号“{}”。", user.me.username);
        }
        UserCommand::Set { who: Who { data, username }, fields } => {
            let server = data.open().await?;
            let user = server.user(&username).await?;
            print_table(&[server.change_user(&user.me.id, fields.into()).await?]);
        }
        UserCommand::Password(Who { data, username }) => {
            let server = data.open().await?;
            let user = server.user(&username).await?.me;
            server.reset_password(&user.id, read_password()?).await?;
            println!("已重置“{}”的密码。", user.username);
        }
        UserCommand::List(data) => print_table(&data.open().await?.users().await?),
    }
    Ok(())
}

fn print_table(users: &[User]) {
    println!("用户名\t姓名\t角色\t班级\t手机号\t关闭的模块");
    for User { me, name, phone, department, disabled, .. } in users {
        let role = &format!("{}{}", role_name(me.role), if *disabled { "（已停用）" } else { "" });
        let closed: Vec<_> = Module::ALL
            .into_iter()
            .filter(|module| !me.modules.is_open(*module))
            .map(Module::title)
            .collect();
        let [department, phone] = [department, phone].map(|text| text.as_deref().unwrap_or_default());
        println!("{}", [&me.username, name, role, department, phone, &closed.join("、")].join("\t"));
    }
}

fn read_password() -> anyhow::Result<String> {
    let unreadable = "无法读取密码。请在终端里输入，或用 UTF-8 编码传入一行。";
    if io::stdin().is_terminal() {
        let password = rpassword::prompt_password("密码：").context(unreadable)?;
        ensure!(password == rpassword::prompt_password("再输一遍：")?, "两次输入的密码不一样。请重试。");
        return Ok(password);
    }
    let line = io::stdin().lines().next().transpose().context(unreadable)?.unwrap_or_default();
    // Notepad and PowerShell put a BOM first.
    Ok(line.trim_start_matches('\u{feff}').to_owned())
}
