use std::fmt::{self, Display};

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;

/// Letters, digits, `-` and `_`. Ids come from untrusted files, and this makes them safe in a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(try_from = "String")]
pub struct Id(String);

impl Id {
    pub fn random() -> Self {
        Self(hex::encode(crate::secret::random_bytes::<16>()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Id {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_';
        if (1..=64).contains(&text.len()) && text.bytes().all(allowed) {
            Ok(Self(text))
        } else {
            Err(Error::invalid("标识只能由 1 到 64 个字母、数字、“-”或“_”组成。请改正后重试。").detail(text))
        }
    }
}

impl Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl ToSql for Id {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        self.0.to_sql()
    }
}

impl FromSql for Id {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::try_from(String::column_result(value)?).map_err(|error| FromSqlError::Other(error.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::Id;

    #[test]
    fn nothing_that_could_leave_a_folder_is_an_id() {
        for text in ["", "..", "a/b", "a\\b", "a.b", "C:", "a\0", &"a".repeat(65)] {
            assert!(serde_json::from_value::<Id>(text.into()).is_err(), "{text:?}");
        }
        assert!(Id::try_from("0b7e-A_9".to_owned()).is_ok());
    }
}
