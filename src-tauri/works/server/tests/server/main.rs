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

/// The same, with SQLite and a folder, and with PostgreSQL and S3.
macro_rules! on_both_stores {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite_folder() {
                super::$test(crate::support::Storage::sqlite()).await;
            }

            #[tokio::test]
            async fn postgres_s3() {
                super::$test(crate::support::Storage::postgres().await.with_s3()).await;
            }
        }
    )+};
}

mod access;
mod accounts;
mod backup;
mod canvas;
mod gateway;
mod learning;
mod museum;
mod nodes;
mod passwords;
mod people;
mod plugins;
mod points;
mod profile;
mod program;
mod robot;
mod roster;
mod saved_projects;
mod school;
mod sessions;
mod sms;
mod support;
mod updates;
mod vendor;
mod works;
