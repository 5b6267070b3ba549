//! People: their names, passwords, classes and module switches.

mod passwords;
mod store;

use std::collections::BTreeMap;

use sqlx::AnyConnection;
use works_wire::ProblemCode;
use works_wire::auth::{Login, Me, Module, Role};

use crate::{Error, Result, Server, database, text};
pub use passwords::Passwords;
pub use store::{by_id, by_name, by_phone, has_administrator, set_password};

const DEFAULT_TENANT: &str = "default";

/// The modules that are opened or closed at one level: a person, a class or the server. The
/// narrowest level that mentions a module decides, and one that none mentions is open.
pub type Switches = BTreeMap<Module, bool>;

pub struct User {
    pub me: Me,
    pub phone: Option<String>,
    /// The name of their class.
    pub department: Option<String>,
    pub switches: Switches,
    pub(crate) password_hash: String,
}

/// What is `None` stays as it is. An empty phone number or class name removes it.
#[derive(Clone, Default)]
pub struct Change {
    pub role: Option<Role>,
    pub phone: Option<String>,
    pub department: Option<String>,
    /// `None` leaves a module to the class or the server.
    pub switches: Vec<(Module, Option<bool>)>,
}

/// For the `user` command, whose user holds the data itself.
impl Server {
    pub async fn create_user(&self, login: Login, change: Change) -> Result<User> {
        create(self, login, change, false).await
    }

    pub async fn users(&self) -> Result<Vec<User>> {
        Ok(store::all(self).await?)
    }

    pub async fn user(&self, username: &str) -> Result<User> {
        let unknown = format!("没有用户名为“{username}”的账号。请用 works-square user list 查看已有的账号。");
        by_name(self, username).await?.ok_or(Error::new(ProblemCode::NotFound, unknown))
    }

    pub async fn change_user(&self, id: &str, change: Change) -> Result<User> {
        let mut transaction = self.pool.begin().await?;
        database::take_turn(&mut transaction).await?;
        let was_owned = has_administrator(&mut *transaction).await?;
        apply(&mut transaction, id, change).await?;
        // Else the app would offer the server to whoever next sits at it.
        if was_owned && !has_administrator(&mut *transaction).await? {
            return Err(Error::new(ProblemCode::Conflict, "这是唯一的管理员。请先把另一个账号设为管理员。"));
        }
        transaction.commit().await?;
        existing(self, id).await
    }

    pub async fn reset_password(&self, id: &str, password: String) -> Result<()> {
        let hash = self.passwords.hash(password).await?;
        let mut transaction = self.pool.begin().await?;
        set_password(&mut transaction, id, &hash, "").await?;
        transaction.commit().await?;
        crate::auth::forgive_guesses(self, &existing(self, id).await?.me.username).await
    }
}

pub async fn create_first_administrator(server: &Server, login: Login) -> Result<Me> {
    Ok(create(server, login, Change { role: Some(Role::Admin), ..Change::default() }, true).await?.me)
}

async fn create(server: &Server, login: Login, change: Change, only_if_unowned: bool) -> Result<User> {
    let username = valid_name(&login.username)?;
    let password_hash = server.passwords.hash(login.password).await?;
    let mut transaction = server.pool.begin().await?;
    database::take_turn(&mut transaction).await?;
    if only_if_unowned && has_administrator(&mut *transaction).await? {
        return Err(Error::new(ProblemCode::Conflict, "这里已经有管理员账号了。请直接登录。"));
    }
    let taken = || Error::new(ProblemCode::Conflict, format!("用户名“{username}”已经有人用了。请换一个。"));
    let id = store::insert(&mut transaction, DEFAULT_TENANT, &username, &password_hash, server.now())
        .await?
        .ok_or_else(taken)?;
    apply(&mut transaction, &id, change).await?;
    transaction.commit().await?;
    existing(server, &id).await
}

async fn apply(connection: &mut AnyConnection, id: &str, change: Change) -> Result<()> {
    let unless_empty = |typed: String| Some(typed).filter(|typed| !typed.trim().is_empty());
    if let Some(role) = change.role {
        store::set_role(connection, id, role).await?;
    }
    if let Some(typed) = change.phone {
        let phone = unless_empty(typed).as_deref().map(text::phone).transpose()?;
        let taken = "这个手机号已经登记给另一个账号了。请先从那个账号上移除它。";
        store::set_phone(connection, id, phone).await.map_err(|cause| Error::if_duplicate(cause, taken))?;
    }
    if let Some(typed) = change.department {
        let name =
            unless_empty(typed).map(|name| text::line(&text::narrow(&name), "班级名称", 40)).transpose()?;
        store::set_department(connection, id, name).await?;
    }
    let edit = |switches: &mut Switches| {
        for (module, open) in change.switches {
            switches.remove(&module);
            switches.extend(open.map(|open| (module, open)));
        }
    };
    Ok(store::edit_switches(connection, id, edit).await?)
}

pub async fn existing(server: &Server, id: &str) -> Result<User> {
    by_id(server, id)
        .await?
        .ok_or_else(|| Error::new(ProblemCode::NotFound, "这个账号已经不存在了。请刷新后重试。"))
}

fn permissions(role: Role) -> Vec<String> {
    match role {
        Role::Admin => vec!["server.manage".into(), "class.manage".into()],
        Role::Teacher => vec!["class.manage".into()],
        Role::Student => Vec::new(),
    }
}

/// Names are not told apart by case or width.
pub fn name_key(username: &str) -> String {
    text::narrow(username).to_lowercase()
}

fn valid_name(typed: &str) -> Result<String> {
    let name = text::narrow(typed);
    if !(2..=32).contains(&name.chars().count()) {
        return Err(Error::invalid("用户名需要 2 到 32 个字符。请修改后重试。"));
    }
    if !name.chars().all(|letter| letter.is_alphanumeric() || "_-.@·".contains(letter)) {
        return Err(Error::invalid("用户名只能包含汉字、字母、数字和 _ - . @ ·，不能有空格。请修改后重试。"));
    }
    Ok(name)
}
