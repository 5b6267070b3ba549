//! Two nodes on one database, and a clock that jumps.

use serde_json::{Value, json};
use works_wire::ProblemCode;

use crate::program::works_square;
use crate::school::Person;
use crate::support::{PASSWORD, Storage, login, refusal, serve};

on_both_databases!(a_request_limit_holds_across_nodes, a_clock_that_is_put_back_locks_nobody_out);

async fn a_request_limit_holds_across_nodes(storage: Storage) {
    storage.configure("[limits]\nrequests_per_minute = 5");
    let here = Person::administrator(&storage).await;
    let there = Person::sign_in(&storage.start().await.1, "张三", PASSWORD).await;
    storage.pass_minutes(1);
    let mut statuses = Vec::new();
    for person in [&here, &there].repeat(4) {
        statuses.push(person.send("GET /api/points", Value::Null).await.0);
    }
    assert_eq!(statuses, [200, 200, 200, 200, 200, 429, 429, 429]);
}

async fn a_clock_that_is_put_back_locks_nobody_out(storage: Storage) {
    storage.configure("[limits]\nmodel_calls_per_minute = 1");
    let year = 365 * 24 * 60;
    storage.pass_minutes(year);
    let owner = Person::administrator(&storage).await;
    let (vendor, (client, _)) = (owner.add_vendor().await, storage.start().await);
    let chat = async || {
        let asked = owner.chat(json!({}));
        vendor.next().await.finish(0, 1000);
        asked.await.unwrap().text().await.unwrap();
    };
    chat().await;
    for _ in 0..5 {
        assert_eq!(
            refusal(client.login(&login("张三", "a wrong guess")).await),
            Some(ProblemCode::WrongCredentials)
        );
    }
    assert_eq!(refusal(client.login(&login("张三", PASSWORD)).await), Some(ProblemCode::Throttled));

    storage.pass_minutes(-year);
    assert_eq!(refusal(client.login(&login("张三", PASSWORD)).await), None);
    assert_eq!(owner.get("/api/points").await["used"], 0.0);
    chat().await;
}

#[tokio::test]
async fn a_node_with_other_keys_or_files_is_refused_while_the_first_is_alive() {
    let first = Storage::postgres().await;
    first.open().await.unwrap().join().await.unwrap();
    let mut second = Storage::sqlite();
    second.database_url.clone_from(&first.database_url);
    let join = async || second.open().await.unwrap().join().await.map_err(|refusal| refusal.to_string());

    assert!(join().await.unwrap_err().contains("同样的 master_key"));
    std::fs::copy(first.data_dir().join("master.key"), second.data_dir().join("master.key")).unwrap();
    assert!(join().await.unwrap_err().contains("同样的 [s3]"));
    second.pass_minutes(1);
    assert_eq!(join().await, Ok(()));
}

#[tokio::test]
async fn a_school_that_names_postgresql_is_moved_and_never_starts_empty() {
    let mut storage = Storage::sqlite();
    storage.open().await.unwrap().create_first_administrator(login("张三", PASSWORD)).await.unwrap();
    storage.database_url = Storage::postgres().await.database_url;
    assert!(
        storage.open().await.unwrap().join().await.unwrap_err().to_string().contains("works-square move")
    );

    assert!(works_square(&storage, &["move"]).output().await.unwrap().status.success());
    let (client, _) = serve(storage.open().await.unwrap()).await;
    assert_eq!(refusal(client.login(&login("张三", PASSWORD)).await), None);
    storage.database_url = None;
    assert!(storage.open().await.err().unwrap().to_string().contains("已经搬到 PostgreSQL"));
}
