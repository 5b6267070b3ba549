//! People, their names and their passwords.

mod passwords;
mod store;

use unicode_normalization::UnicodeNormalization;
use works_wire::ProblemCode;
use works_wire::auth::{Login, Me, Modules, Role};

use crate::{Error, Result, Server, database, new_id};
pub use passwords::Passwords;
pub use store::{by_id, by_name, has_administrator};

const DEFAULT_TENANT: &str = "default";

pub enum Condition {
    None,
    NoAdministratorYet,
}

pub async fn create(server: &Server, login: Login, role: Role, condition: Condition) -> Result<Me> {
    let username = valid_name(&login.username)?;
    let password_hash = server.passwords.hash(login.password).await?;
    let user =
        Me { id: new_id(), username, tenant_id: DEFAULT_TENANT.into(), role, modules: Modules::default() };

    let mut transaction = server.pool.begin().await?;
    database::take_turn(&mut transaction).await?;
    if matches!(condition, Condition::NoAdministratorYet) && has_administrator(&mut *transaction).await? {
        return Err(Error::new(ProblemCode::Conflict, "这里已经有管理员账号了。请直接登录。"));
    }
    if !store::insert(&mut transaction, &user, &password_hash, server.now()).await? {
        return Err(Error::new(
            ProblemCode::Conflict,
            format!("用户名“{}”已经有人用了。请换一个。", user.username),
        ));
    }
    transaction.commit().await?;
    Ok(user)
}

/// An input method left on gives full-width letters, and names are not told apart by case.
pub fn name_key(username: &str) -> String {
    username.nfkc().collect::<String>().trim().to_lowercase()
}

fn valid_name(typed: &str) -> Result<String> {
    let name = typed.nfkc().collect::<String>().trim().to_owned();
    if !(2..=32).contains(&name.chars().count()) {
        return Err(Error::invalid("用户名需要 2 到 32 个字符。请修改后重试。"));
    }
    if !name.chars().all(|letter| letter.is_alphanumeric() || "_-.@·".contains(letter)) {
        return Err(Error::invalid("用户名只能包含汉字、字母、数字和 _ - . @ ·，不能有空格。请修改后重试。"));
    }
    Ok(name)
}
