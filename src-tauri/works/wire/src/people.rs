//! Tenants, classes and people, as administrators and teachers see them. Points are whole or fractional.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::auth::{Module, Modules, Role};
use crate::points::Period;

/// The modules that are opened or closed at one level: a person, a class or the server. The
/// narrowest level that mentions a module decides, and one that none mentions is open.
pub type Switches = BTreeMap<Module, bool>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct TenantFields {
    pub name: String,
    /// When allowances start afresh.
    pub period: Period,
    /// For each student whose class sets none. `null` is no cap.
    pub allowance_each: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Tenant {
    pub id: String,
    #[serde(flatten)]
    pub fields: TenantFields,
    pub people: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewTenant {
    pub name: String,
    /// The user name of its first administrator.
    pub administrator: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct DepartmentFields {
    pub name: String,
    #[serde(default)]
    #[schema(value_type = BTreeMap<Module, bool>)]
    pub switches: Switches,
    /// For each member who has none of their own.
    pub allowance_each: Option<f64>,
    /// For all members together.
    pub allowance: Option<f64>,
}

/// A class.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Department {
    pub id: String,
    #[serde(flatten)]
    pub fields: DepartmentFields,
    pub members: u32,
    /// In this period.
    pub used: f64,
}

/// Classes go by name, and one that does not exist yet is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct PersonFields {
    pub name: String,
    pub role: Role,
    /// Empty for none.
    #[serde(default)]
    pub phone: String,
    /// Empty for none.
    #[serde(default)]
    pub department: String,
    /// A teacher's classes.
    #[serde(default)]
    pub teaches: Vec<String>,
    #[serde(default)]
    #[schema(value_type = BTreeMap<Module, bool>)]
    pub switches: Switches,
    #[serde(default)]
    pub disabled: bool,
    /// `null` leaves it to the class, and then to the tenant.
    pub allowance: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Person {
    pub id: String,
    pub username: String,
    #[serde(flatten)]
    pub fields: PersonFields,
    pub department_id: Option<String>,
    /// What all levels of switches come to.
    pub modules: Modules,
    /// What all levels of allowances come to. `null` is no cap.
    pub cap: Option<f64>,
    /// In this period.
    pub used: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewPerson {
    pub username: String,
    #[serde(flatten)]
    pub fields: PersonFields,
}

/// A password that the server has made. It is shown this once.
#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct FirstPassword {
    pub username: String,
    pub name: String,
    pub department: String,
    pub password: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct PasswordReset {
    pub user_ids: Vec<String>,
}

/// One person of a roster, as text that can be corrected and sent back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RosterRow {
    /// Where it is in the file, such as `第 3 行`.
    pub place: String,
    pub name: String,
    pub username: String,
    pub phone: String,
    /// For a teacher, any number of classes.
    pub department: String,
    /// 学生, 教师, or empty for a student.
    pub role: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[serde(tag = "state")]
pub enum RowOutcome {
    Ready,
    /// This person has an account already, which is left as it is.
    Exists,
    Invalid {
        message: String,
    },
    Created {
        account: FirstPassword,
    },
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct CheckedRow {
    pub row: RosterRow,
    pub outcome: RowOutcome,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Roster {
    pub rows: Vec<CheckedRow>,
    /// The columns and sheets that were not used.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RosterImport {
    pub rows: Vec<RosterRow>,
    /// Checks the rows, and creates nobody.
    #[serde(default)]
    pub dry_run: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditEntry {
    pub id: String,
    /// Seconds since the Unix epoch.
    pub at: i64,
    pub actor: String,
    /// Stable, such as `person.create`.
    pub action: String,
    /// In Chinese.
    pub summary: String,
}
