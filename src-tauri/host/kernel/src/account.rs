//! How features learn who is signed in, without knowing how signing in works.

use std::path::PathBuf;

use futures::future::BoxFuture;

use crate::Module;
use crate::database::Database;

/// One user of one server. Nothing in it is shared with another.
#[derive(Clone)]
pub struct AccountScope {
    pub folder: PathBuf,
    pub database: Database,
    /// The modules that the server lets this user open.
    pub modules: Vec<Module>,
}

pub trait AccountObserver: Send + Sync {
    /// Called before the interface hears of the session. A feature that cannot open says so when it is used.
    fn signed_in(&self, scope: AccountScope) -> BoxFuture<'_, ()>;

    /// Ends everything that was started for the user.
    fn signed_out(&self) -> BoxFuture<'_, ()>;
}
