//! How features learn who is signed in, without knowing how signing in works.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use rusqlite::Connection;
use sha2::{Digest, Sha256};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use works_wire::auth::{Me, Modules};
use works_wire::profile::Observation;

use crate::bridge::{Events, until};
use crate::database::Database;
use crate::vault::Vault;
use crate::works::Works;
use crate::{Error, ErrorCode, Id, Module, Result};

/// In the data folder. It holds `<server id>/<user id>/`.
pub const ACCOUNTS_FOLDER: &str = "accounts";
pub const DATABASE_FILE: &str = "account.db";
/// In an account's folder. Other programs keep cookies and tokens in these two, so no backup carries them.
pub const BROWSER_FOLDER: &str = "browser";
pub const MCP_FOLDER: &str = "mcp";

/// One user of one server. Nothing in it is shared with another.
#[derive(Clone)]
pub struct AccountScope {
    pub server_id: Id,
    pub user_id: Id,
    pub username: String,
    /// Whether the server is the embedded one.
    pub is_local: bool,
    /// Whether this is an administrator of the embedded server, and so the computer's owner.
    pub is_owner: bool,
    pub modules: Modules,
    /// As the server last said, with what it offers.
    pub identity: watch::Receiver<Me>,
    pub folder: PathBuf,
    pub database: Database,
    pub vault: Vault,
    pub works: Works,
    pub observations: Arc<dyn ObservationSink>,
}

impl AccountScope {
    /// Ends `events` with `closed`, saying whether the user has signed out or has lost `module`.
    pub fn while_open<T: Send + 'static>(
        &self,
        module: Module,
        events: Events<T>,
        closed: &CancellationToken,
    ) -> Events<T> {
        let identity = self.identity.clone();
        let why = move |()| match identity.borrow().modules.is_open(module) {
            true => Error::signed_out(),
            false => Error::new(ErrorCode::Forbidden, module.closed_message()),
        };
        until(events, closed.clone().cancelled_owned().map(why).boxed())
    }

    /// Where the user's new projects go. On a shared computer, classmates give theirs the same names.
    pub fn projects_folder(&self, root: &Path) -> PathBuf {
        if self.is_owner {
            return root.to_owned();
        }
        // Two servers may each have a user of this name.
        let account = Sha256::digest(format!("{} {}", self.server_id, self.user_id));
        root.join(format!("{}-{}", crate::fs::portable_name(&self.username), hex::encode(&account[..3])))
    }
}

/// Whether `folder` is among the projects of an account other than the one whose projects are in `own`.
pub fn is_anothers(root: &Path, own: &Path, folder: &Path) -> bool {
    let Ok(below) = folder.strip_prefix(root) else { return false };
    let is_account = |name: &str| {
        name.rsplit_once('-').is_some_and(|(_, mark)| mark.len() == 6 && hex::decode(mark).is_ok())
    };
    if own == root {
        // One of the owner's own projects may happen to have such a name.
        below.iter().next().is_none_or(|first| {
            is_account(&first.to_string_lossy()) && !root.join(first).join(".makelore").exists()
        })
    } else {
        !folder.starts_with(own)
    }
}

/// An account's folder, relative to the data folder.
pub fn account_folder(server_id: &Id, user_id: &Id) -> String {
    format!("{ACCOUNTS_FOLDER}/{server_id}/{user_id}")
}

pub trait AccountObserver: Send + Sync {
    /// Called before the interface hears of the session, and again when its module switches change.
    /// A feature that cannot open says so when it is used.
    fn signed_in(&self, scope: AccountScope) -> BoxFuture<'_, ()>;

    /// Ends everything that was started for the user.
    fn signed_out(&self) -> BoxFuture<'_, ()>;
}

/// Takes a conversation's questions and answers to the server.
pub trait ObservationSink: Send + Sync {
    /// Returns once it is on disk. It is sent when it can be.
    fn record(&self, observation: Observation) -> BoxFuture<'_, Result<()>>;
}

/// The project folders that an account's database points to, for backups. It blocks.
pub trait ProjectList: Send + Sync {
    fn folders(&self, database: &Connection) -> Result<Vec<(Id, PathBuf)>>;

    fn relocate(&self, database: &Connection, project: &Id, folder: &Path) -> Result<()>;
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    fn check(own: &str, folder: &str, expected: bool) {
        assert_eq!(
            super::is_anothers(Path::new("/m"), Path::new(own), Path::new(folder)),
            expected,
            "{own} {folder}"
        );
    }

    #[test]
    fn each_account_keeps_to_its_own_projects() {
        for own in ["/m", "/m/小明-0a1b2c"] {
            check(own, &format!("{own}/贪吃蛇"), false);
            check(own, "/usb/贪吃蛇", false);
            check(own, "/m/小红-3d4e5f/贪吃蛇", true);
            check(own, "/m", true);
        }
        check("/m/小明-0a1b2c", "/m/管理员的项目", true);
    }
}
