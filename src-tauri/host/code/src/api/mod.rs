//! Code's side of the bridge. Handlers only find the right object and pass the call on.

mod conversations;
mod models;
mod projects;

use makelore_kernel::bridge::Api;

use crate::Workspace;

pub fn api() -> Api<Workspace> {
    conversations::declare(projects::declare(models::declare(Api::default())))
}
