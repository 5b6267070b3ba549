//! The database's failures that are no fault of the code, and that a user or an administrator can act on.

pub enum Trouble {
    Away,
    Busy,
    /// Full, or read-only.
    Unwritable,
    /// A value that PostgreSQL refuses, such as a NUL in text.
    Unstorable,
}

impl Trouble {
    pub fn of(cause: &sqlx::Error) -> Option<Self> {
        let code = match cause {
            sqlx::Error::Database(refusal) => refusal.code()?,
            sqlx::Error::Io(_) | sqlx::Error::Tls(_) | sqlx::Error::PoolTimedOut => return Some(Self::Away),
            _ => return None,
        };
        // PostgreSQL's codes have five signs. SQLite's are shorter, with the kind in the low byte.
        if code.len() == 5 {
            return match (&code[..2], &*code) {
                (_, "53100" | "25006") => Some(Self::Unwritable),
                (_, "54000") | ("22", _) => Some(Self::Unstorable),
                ("08" | "57", _) | (_, "25P03") => Some(Self::Away),
                ("40" | "53", _) | (_, "55P03") => Some(Self::Busy),
                _ => None,
            };
        }
        match code.parse::<u32>().ok()? & 0xff {
            5 | 6 => Some(Self::Busy),
            8 | 10 | 13 | 14 => Some(Self::Unwritable),
            _ => None,
        }
    }
}
