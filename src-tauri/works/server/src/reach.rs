//! Whose records a caller may read: an administrator their tenant's, a teacher those of the students
//! in their classes, and everyone their own.

use serde::Deserialize;
use sqlx::any::AnyArguments;
use sqlx::{Any, Arguments};
use utoipa::IntoParams;
use works_wire::auth::Role;

use crate::auth::Caller;

/// A query that joins `users`, with the condition between `$before` and `$after`. The condition takes
/// the parameters up to `$5`, from [`Filter::arguments`].
macro_rules! within_reach {
    ($before:expr, $after:expr) => {
        concat!(
            $before,
            " WHERE users.tenant_id = $1
              AND ($3 = 1 OR users.id = $2 OR users.role = 'student'
                   AND users.department_id IN (SELECT department_id FROM teachings WHERE user_id = $2))
              AND ($4 = '' OR users.id = $4) AND ($5 = '' OR users.department_id = $5) ",
            $after
        )
    };
}
pub(crate) use within_reach;

/// Narrows a list. Each part is empty for all.
#[derive(Default, Deserialize, IntoParams)]
#[serde(default, rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct Filter {
    pub user_id: String,
    pub department_id: String,
    /// From the page before.
    pub cursor: String,
}

impl Filter {
    pub fn user(user_id: &str) -> Self {
        Self { user_id: user_id.into(), ..Self::default() }
    }

    pub fn arguments(&self, caller: &Caller) -> AnyArguments {
        fn add<'q>(arguments: &mut AnyArguments, value: impl sqlx::Encode<'q, Any> + sqlx::Type<Any> + 'q) {
            arguments.add(value).expect("text and numbers always encode");
        }
        let mut arguments = AnyArguments::default();
        add(&mut arguments, caller.me.tenant_id.clone());
        add(&mut arguments, caller.me.id.clone());
        add(&mut arguments, i64::from(caller.me.role == Role::Admin));
        add(&mut arguments, self.user_id.clone());
        add(&mut arguments, self.department_id.clone());
        arguments
    }
}

/// How a person is named in a list. With the user name, since two students may share a name.
macro_rules! shown_name {
    () => {
        "CASE WHEN COALESCE(NULLIF(users.listed_name, ''), users.name) IN ('', users.username) THEN users.username
         ELSE COALESCE(NULLIF(users.listed_name, ''), users.name) || '（' || users.username || '）' END"
    };
}
pub(crate) use shown_name;
