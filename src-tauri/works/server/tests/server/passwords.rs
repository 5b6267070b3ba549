use works_server::Change;
use works_wire::ProblemCode::{Forbidden, InvalidInput, Throttled, Unauthenticated, WrongCredentials};
use works_wire::auth::{Password, PasswordChange, Recover};

use crate::support::{PASSWORD, Storage, login, refusal, serve, sign_in};

on_both_databases!(
    changing_a_password_ends_the_other_sessions,
    a_recovery_code_works_once_however_it_is_copied,
    only_an_administrator_who_knows_the_password_gets_a_new_code,
);

const NEW: &str = "另一个 password";

async fn changing_a_password_ends_the_other_sessions(storage: Storage) {
    let (client, _) = storage.start().await;
    let (here, elsewhere) = (sign_in(&client, "张三").await, sign_in(&client, "张三").await);
    let change = async |current: &str, password: &str| {
        refusal(
            here.change_password(&PasswordChange { current: current.into(), password: password.into() })
                .await,
        )
    };
    assert_eq!(change("not the password", NEW).await, Some(WrongCredentials));
    assert_eq!(change(PASSWORD, "short").await, Some(InvalidInput));
    assert_eq!(refusal(elsewhere.me().await), None);

    assert_eq!(change(PASSWORD, NEW).await, None);
    assert_eq!((refusal(here.me().await), refusal(elsewhere.me().await)), (None, Some(Unauthenticated)));
    assert_eq!(refusal(client.login(&login("张三", PASSWORD)).await), Some(WrongCredentials));
    assert_eq!(refusal(client.login(&login("张三", NEW)).await), None);
}

async fn a_recovery_code_works_once_however_it_is_copied(storage: Storage) {
    let server = storage.open().await.unwrap();
    let code = server.create_first_administrator(login("张三", PASSWORD)).await.unwrap().recovery_code;
    let (client, _) = serve(server).await;
    let earlier = sign_in(&client, "张三").await;
    for _ in 0..5 {
        client.login(&login("张三", "forgotten")).await.err().unwrap();
    }
    assert_eq!(refusal(client.login(&login("张三", PASSWORD)).await), Some(Throttled));
    let recover = async |code: &str, password: &str| {
        client.recover(&Recover { recovery_code: code.into(), password: password.into() }).await
    };
    assert_eq!(refusal(recover("", NEW).await), Some(WrongCredentials));
    assert_eq!(refusal(recover(&code, "short").await), Some(InvalidInput));

    let from_paper = code.to_lowercase().replace('0', "o").replace('1', "l").replace('-', "　");
    let recovered = recover(&from_paper, NEW).await.unwrap();
    assert_eq!(recovered.username, "张三");
    assert_eq!(refusal(client.login(&login("张三", NEW)).await), None);
    assert_eq!(refusal(earlier.me().await), Some(Unauthenticated));
    assert_eq!(refusal(recover(&code, PASSWORD).await), Some(WrongCredentials));
    assert_eq!(refusal(recover(&recovered.recovery_code, PASSWORD).await), None);
}

async fn only_an_administrator_who_knows_the_password_gets_a_new_code(storage: Storage) {
    let server = storage.open().await.unwrap();
    let recovery_code =
        server.create_first_administrator(login("张三", PASSWORD)).await.unwrap().recovery_code;
    server.create_user(login("学生", PASSWORD), Change::default()).await.unwrap();
    let (client, _) = serve(server).await;
    for (name, password, expected) in
        [("学生", PASSWORD, Some(Forbidden)), ("张三", NEW, Some(WrongCredentials)), ("张三", PASSWORD, None)]
    {
        let asked =
            sign_in(&client, name).await.new_recovery_code(&Password { password: password.into() }).await;
        assert_eq!(refusal(asked), expected);
    }
    assert_eq!(
        refusal(client.recover(&Recover { recovery_code, password: NEW.into() }).await),
        Some(WrongCredentials)
    );
}
