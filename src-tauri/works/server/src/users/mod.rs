//! People: their names, passwords, classes and module switches.

mod changes;
mod passwords;
mod store;

use works_wire::ProblemCode;
pub use works_wire::auth::name_key;
use works_wire::auth::{Login, Me, Role};
use works_wire::people::{PersonFields, Switches};

use crate::admin::audit::Actor;
use crate::points::{Caps, to_points};
use crate::{Error, Result, Server, database, random_text, text};
pub use changes::{Change, NewUser, change, delete, reset_passwords};
pub use passwords::Passwords;
pub(crate) use store::user_columns;
pub use store::{by_id, by_name, by_phone, classes_taught, from_row, lock, set_password};

/// Its administrators also run the server, and create the other tenants.
pub const DEFAULT_TENANT: &str = "default";
pub const PHONE_TAKEN: &str = "这个手机号已经登记给另一个账号了。请换一个号码，或者留空。";
const COMMAND_LINE: &str = "命令行";

pub struct User {
    pub me: Me,
    /// What the school calls them, or else what they call themselves.
    pub name: String,
    pub phone: Option<String>,
    /// The name of their class.
    pub department: Option<String>,
    pub disabled: bool,
    switches: Switches,
    allowance: Option<i64>,
    pub(crate) caps: Caps,
    pub(crate) password_hash: String,
}

impl User {
    pub(crate) fn fields(&self, teaches: Vec<String>) -> PersonFields {
        PersonFields {
            name: self.name.clone(),
            role: self.me.role,
            phone: self.phone.clone().unwrap_or_default(),
            department: self.department.clone().unwrap_or_default(),
            teaches,
            switches: self.switches.clone(),
            disabled: self.disabled,
            allowance: self.allowance.map(to_points),
        }
    }

    /// Said only to someone who has proved to be this user.
    pub(crate) fn admitted(self) -> Result<Me> {
        if self.disabled {
            Err(Error::forbidden("这个账号已被停用。如有需要，请联系管理员。"))
        } else {
            Ok(self.me)
        }
    }
}

/// For the `user` command, whose user holds the data itself.
impl Server {
    pub async fn create_user(&self, login: Login, change: Change) -> Result<User> {
        let actor = Actor::named(self, DEFAULT_TENANT, COMMAND_LINE);
        NewUser::new(self, &login.username, login.password, change).await?.create(self, &actor).await
    }

    pub async fn users(&self) -> Result<Vec<User>> {
        Ok(store::all(self).await?)
    }

    pub async fn user(&self, username: &str) -> Result<User> {
        let unknown = format!("没有用户名为“{username}”的账号。请用 works-square user list 查看已有的账号。");
        by_name(self, username).await?.ok_or(Error::new(ProblemCode::NotFound, unknown))
    }

    pub async fn change_user(&self, id: &str, wanted: Change) -> Result<User> {
        change(self, &Actor::named(self, &existing(self, id).await?.me.tenant_id, COMMAND_LINE), id, wanted)
            .await
    }

    pub async fn reset_password(&self, id: &str, password: String) -> Result<()> {
        let user = existing(self, id).await?;
        reset_passwords(self, &Actor::named(self, &user.me.tenant_id, COMMAND_LINE), &[(user, password)])
            .await
    }

    pub async fn has_administrator(&self) -> Result<bool> {
        Ok(store::has_administrator(&self.pool, DEFAULT_TENANT).await?)
    }
}

pub async fn create_first_administrator(server: &Server, login: Login) -> Result<Me> {
    let user = NewUser::new(
        server,
        &login.username,
        login.password,
        Change { role: Some(Role::Admin), ..Change::default() },
    )
    .await?;
    let mut transaction = server.pool.begin().await?;
    database::take_turn(&mut transaction).await?;
    if store::has_administrator(&mut *transaction, DEFAULT_TENANT).await? {
        return Err(Error::conflict("这里已经有管理员账号了。请直接登录。"));
    }
    let id = user.insert(&mut transaction, &Actor::named(server, DEFAULT_TENANT, "本机")).await?;
    transaction.commit().await?;
    Ok(existing(server, &id).await?.me)
}

pub async fn existing(server: &Server, id: &str) -> Result<User> {
    by_id(server, &server.pool, id).await?.ok_or_else(|| Error::not_found("账号"))
}

fn permissions(role: Role, tenant_id: &str) -> Vec<String> {
    let names: &[&str] = match role {
        Role::Admin if tenant_id == DEFAULT_TENANT => &["server.manage", "tenant.manage", "class.manage"],
        Role::Admin => &["tenant.manage", "class.manage"],
        Role::Teacher => &["class.manage"],
        Role::Student => &[],
    };
    names.iter().map(|name| (*name).to_owned()).collect()
}

pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Admin => "管理员",
        Role::Teacher => "教师",
        Role::Student => "学生",
    }
}

/// For a child to type from a slip of paper: no capitals, and no two signs that look alike.
pub fn random_password() -> String {
    random_text("abcdefghjkmnpqrstuvwxyz", 4) + &random_text("23456789", 6)
}

/// `七（3）班` and `七(3) 班` are one class.
pub fn department_name(typed: &str) -> Result<String> {
    text::line(&text::without_padding(&text::narrow(typed)), "班级名称", 40)
}

pub fn valid_name(typed: &str) -> Result<String> {
    let name = text::narrow(typed);
    if !(2..=32).contains(&name.chars().count()) {
        return Err(Error::invalid("用户名需要 2 到 32 个字符。请修改后重试。"));
    }
    if !name.chars().all(|letter| letter.is_alphanumeric() || "_-.@·".contains(letter)) {
        return Err(Error::invalid("用户名只能包含汉字、字母、数字和 _ - . @ ·，不能有空格。请修改后重试。"));
    }
    Ok(name)
}
