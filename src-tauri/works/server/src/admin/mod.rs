//! What administrators and teachers do in the console, and the record of it.

pub mod audit;
mod departments;
mod people;
mod tenants;

use utoipa_axum::router::OpenApiRouter;

use crate::Server;
pub use people::first_password;

pub fn routes() -> OpenApiRouter<Server> {
    audit::routes().merge(departments::routes()).merge(people::routes()).merge(tenants::routes())
}
