//! The server through its HTTP contract, on SQLite and on a real PostgreSQL.
#![allow(clippy::unwrap_used)]

/// Declares each test twice. It is an `async fn(Storage)`.
macro_rules! on_both_databases {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test(crate::support::Storage::sqlite()).await;
            }

            #[tokio::test]
            async fn postgres() {
                super::$test(crate::support::Storage::postgres().await).await;
            }
        }
    )+};
}

mod accounts;
mod passwords;
mod profile;
mod program;
mod sessions;
mod sms;
mod support;
