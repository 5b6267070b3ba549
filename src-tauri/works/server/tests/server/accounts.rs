use futures::future::join_all;
use sqlx::Executor;
use works_server::Change;
use works_wire::ProblemCode::{Conflict, InvalidInput, Throttled, WrongCredentials};
use works_wire::auth::{Me, Modules, Role};

use crate::support::{PASSWORD, Storage, login, refusal, serve, sign_in};

on_both_databases!(
    of_racing_first_administrators_one_wins,
    names_and_passwords_are_taken_as_people_type_them,
    guessing_is_throttled_across_nodes_and_then_forgiven,
    data_outlives_the_server_and_a_newer_format_is_refused,
    only_a_trusted_proxy_says_where_a_guess_is_from,
);

async fn of_racing_first_administrators_one_wins(storage: Storage) {
    let server = storage.open().await.unwrap();
    let (client, _) = serve(server.clone()).await;
    server.create_user(login("学生", PASSWORD), Change::default()).await.unwrap();
    assert!(!client.server().await.unwrap().has_administrator);

    let race =
        ["甲老师", "乙老师", "丙老师"].map(|name| server.create_first_administrator(login(name, PASSWORD)));
    let (won, lost): (Vec<_>, Vec<_>) = join_all(race).await.into_iter().partition(Result::is_ok);
    assert_eq!(lost.into_iter().map(|lost| lost.err().unwrap().0.code).collect::<Vec<_>>(), [Conflict; 2]);
    let username = won.into_iter().next().unwrap().unwrap().username;

    let me = sign_in(&client, &username).await.me().await.unwrap();
    let expected = Me {
        id: me.id.clone(),
        username,
        tenant_id: "default".into(),
        department_id: None,
        role: Role::Admin,
        permissions: vec!["server.manage".into(), "tenant.manage".into(), "class.manage".into()],
        modules: Modules::default(),
        profile: Default::default(),
        offer: me.offer.clone(),
    };
    assert_eq!(me, expected);
    let demoted = server.change_user(&me.id, Change { role: Some(Role::Teacher), ..Change::default() }).await;
    assert_eq!(demoted.err().unwrap().0.code, Conflict);
    assert!(client.server().await.unwrap().has_administrator);
}

async fn names_and_passwords_are_taken_as_people_type_them(storage: Storage) {
    let server = storage.open().await.unwrap();
    let (client, _) = serve(server.clone()).await;
    let create = async |name, password| {
        server.create_user(login(name, password), Change::default()).await.err().map(|error| error.0.code)
    };
    assert_eq!(create(" Li·明1 ", "password1").await, None);
    assert_eq!(create("ｌｉ·明１", "password2").await, Some(Conflict));
    assert_eq!(create("李", "password1").await, Some(InvalidInput));
    assert_eq!(create("李 明", "password1").await, Some(InvalidInput));
    assert_eq!(create("李明", "short").await, Some(InvalidInput));

    let sign_in = async |name, password| refusal(client.login(&login(name, password)).await);
    assert_eq!(sign_in("ＬＩ·明1\u{3000}", "ｐａｓｓｗｏｒｄ１").await, None);
    assert_eq!(sign_in("Li·明1", "Password1").await, Some(WrongCredentials));
    assert_eq!(sign_in("没有这个人", "password1").await, Some(WrongCredentials));
    assert_eq!(sign_in("a\0b", "").await, Some(WrongCredentials));
}

async fn guessing_is_throttled_across_nodes_and_then_forgiven(storage: Storage) {
    let nodes = [storage.start().await.0, storage.start().await.0];
    let (wrong, right) = (login("张三", "wrong password"), login("张三", PASSWORD));
    let guesses = join_all(nodes.iter().cycle().take(8).map(|node| node.login(&wrong))).await;
    let refusals: Vec<_> = guesses.into_iter().filter_map(refusal).collect();
    let count = |code| refusals.iter().filter(|refused| **refused == code).count();
    assert_eq!((count(WrongCredentials), count(Throttled)), (5, 3));

    assert_eq!(refusal(nodes[0].login(&right).await), Some(Throttled));
    assert_eq!(refusal(nodes[0].login(&login("李四", PASSWORD)).await), Some(WrongCredentials));
    storage.pass_minutes(5);
    for _ in 0..7 {
        assert_eq!(refusal(nodes[1].login(&right).await), None);
    }
}

async fn data_outlives_the_server_and_a_newer_format_is_refused(storage: Storage) {
    let before = storage.start().await.0.server().await.unwrap();
    let (reopened, _) = serve(storage.open().await.unwrap()).await;
    assert_eq!(reopened.server().await.unwrap(), before);

    let from_the_future = "INSERT INTO migrations (version) SELECT MAX(version) + 1 FROM migrations";
    storage.connect().await.execute(from_the_future).await.unwrap();
    let refused = storage.open().await.err().unwrap().to_string();
    assert!(refused.starts_with("数据来自更新版本的 Works Square"), "{refused}");
    assert_eq!(refusal(reopened.login(&login("张三", PASSWORD)).await), None);
}

async fn only_a_trusted_proxy_says_where_a_guess_is_from(storage: Storage) {
    for (name, config, sixth) in [("甲", "", 429), ("乙", "trusted_proxies = ['127.0.0.1']", 401)] {
        storage.configure(config);
        let (_, origin) = storage.start().await;
        let mut statuses = Vec::new();
        for sender in 1..=6 {
            let guess =
                crate::support::http().post(format!("{origin}/api/auth/login")).json(&login(name, "wrong"));
            statuses.push(
                guess
                    .header("x-forwarded-for", format!("10.9.9.9, 10.0.0.{sender}"))
                    .send()
                    .await
                    .unwrap()
                    .status()
                    .as_u16(),
            );
        }
        assert_eq!(statuses, [401, 401, 401, 401, 401, sixth]);
    }
}

#[test]
fn a_switch_that_an_older_server_does_not_mention_is_open() {
    let modules = |extra: &str| {
        let text = format!(r#"{{"id": "1", "username": "a", "tenantId": "t", "role": "student"{extra}}}"#);
        serde_json::from_str::<Me>(&text).unwrap().modules
    };
    assert_eq!(modules(""), Modules::from_fn(|_| true));
    assert_eq!(
        modules(r#", "modules": {"robot": false}"#),
        Modules { robot: false, ..Modules::from_fn(|_| true) }
    );
}
