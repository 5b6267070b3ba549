//! Whose records a caller may read: an administrator their tenant's, a teacher those of the students
//! in their classes, and everyone their own.

use serde::Deserialize;
use sqlx::any::AnyArguments;
use sqlx::{Any, Arguments, AssertSqlSafe};
use utoipa::IntoParams;
use works_wire::auth::Role;

use crate::auth::Caller;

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

    /// A query that joins `users`, with the condition between `before` and `after`. The condition takes the
    /// parameters up to `$4`, from [`Self::arguments`]. It has no part that is not needed, so that it can use an index.
    pub fn within_reach(
        &self,
        caller: &Caller,
        before: &'static str,
        after: &'static str,
    ) -> AssertSqlSafe<String> {
        self.within_reach_with(caller, before, &[], after)
    }

    /// The same, with those of `conditions` that apply.
    pub fn within_reach_with(
        &self,
        caller: &Caller,
        before: &'static str,
        conditions: &[(bool, &'static str)],
        after: &'static str,
    ) -> AssertSqlSafe<String> {
        let role = caller.me.role;
        let reach = [
            (role == Role::Student, "users.id = $2"),
            // With UNION ALL, PostgreSQL may work the list out again for each row.
            (
                role == Role::Teacher,
                "users.id IN (SELECT $2 UNION SELECT pupil.id FROM teachings JOIN users AS pupil
                 ON pupil.department_id = teachings.department_id WHERE teachings.user_id = $2 AND pupil.role = 'student')",
            ),
            (!self.user_id.is_empty(), "users.id = $3"),
            (!self.department_id.is_empty(), "users.department_id = $4"),
        ];
        let applying = reach.iter().chain(conditions).filter(|(applies, _)| *applies);
        let all: String = applying.flat_map(|(_, condition)| [" AND ", condition]).collect();
        AssertSqlSafe(format!("{before} WHERE users.tenant_id = $1{all} {after}"))
    }

    /// Only then should a list go by its table's own tenant and time. For a few people that would walk past everyone else's.
    pub fn is_whole_tenant(&self, caller: &Caller) -> bool {
        caller.me.role == Role::Admin && self.user_id.is_empty() && self.department_id.is_empty()
    }

    pub fn arguments(&self, caller: &Caller) -> AnyArguments {
        fn add<'q>(arguments: &mut AnyArguments, value: impl sqlx::Encode<'q, Any> + sqlx::Type<Any> + 'q) {
            arguments.add(value).expect("text and numbers always encode");
        }
        let mut arguments = AnyArguments::default();
        add(&mut arguments, caller.me.tenant_id.clone());
        add(&mut arguments, caller.me.id.clone());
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
