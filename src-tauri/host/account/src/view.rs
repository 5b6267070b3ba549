//! All that the interface learns of a session.

use makelore_kernel::{Error, Id};
use serde::Serialize;
use ts_rs::TS;
use works_wire::auth::{Me, Modules};

use crate::servers::{self, Place};

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "state", rename_all = "camelCase")]
#[ts(rename = "Session")]
pub enum SessionView {
    /// Until a saved login has been restored, or none found.
    Starting,
    SignedOut {
        /// Why the last session ended by itself.
        notice: Option<&'static str>,
    },
    SignedIn {
        user: Box<User>,
        server: ServerView,
        /// Why the server is out of reach.
        offline: Option<Error>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct User {
    id: String,
    username: String,
    tenant_id: String,
    department_id: Option<String>,
    permissions: Vec<String>,
    modules: Modules,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct ServerView {
    id: Id,
    /// `null` for the embedded server.
    address: Option<String>,
    /// Plain HTTP beyond this computer.
    insecure: bool,
}

impl From<Me> for User {
    fn from(Me { id, username, tenant_id, department_id, permissions, modules, .. }: Me) -> Self {
        Self { id, username, tenant_id, department_id, permissions, modules }
    }
}

impl From<&Place> for ServerView {
    fn from(Place { id, address }: &Place) -> Self {
        Self {
            id: id.clone(),
            address: address.as_ref().map(servers::shown),
            insecure: servers::is_insecure(address.as_ref()),
        }
    }
}
