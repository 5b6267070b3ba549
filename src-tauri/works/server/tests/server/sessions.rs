use sqlx::Row;
use works_wire::Client;
use works_wire::ProblemCode::Unauthenticated;
use works_wire::auth::{Logout, Refresh, Tokens};

use crate::support::{PASSWORD, Storage, login, refusal};

on_both_databases!(
    access_is_short_and_a_session_ends_after_seven_idle_days,
    a_reused_refresh_token_ends_its_session_only,
    a_lost_reply_can_be_asked_for_again,
    a_refresh_in_the_background_does_not_slide_the_session,
    logging_out_ends_both_tokens,
    nothing_stored_can_be_used_to_sign_in,
);

const DAY: i64 = 24 * 60;

async fn signed_in(storage: &Storage) -> (Client, Tokens) {
    let (client, _) = storage.start().await;
    let tokens = client.login(&login("张三", PASSWORD)).await.unwrap();
    (client, tokens)
}

fn refresh(tokens: &Tokens, operation_id: &str) -> Refresh {
    Refresh {
        refresh_token: tokens.refresh_token.clone(),
        operation_id: operation_id.into(),
        idle_seconds: 0,
    }
}

/// Whether the access token works, and whether the refresh token does.
async fn works(client: &Client, tokens: &Tokens) -> (bool, bool) {
    let refusals = [
        refusal(client.signed_in(&tokens.access_token).me().await),
        refusal(client.refresh(&refresh(tokens, "?")).await),
    ];
    assert!(refusals.iter().flatten().all(|code| *code == Unauthenticated));
    (refusals[0].is_none(), refusals[1].is_none())
}

async fn access_is_short_and_a_session_ends_after_seven_idle_days(storage: Storage) {
    let (client, mut tokens) = signed_in(&storage).await;
    storage.pass_minutes(14);
    assert_eq!(refusal(client.signed_in(&tokens.access_token).me().await), None);
    storage.pass_minutes(1);
    assert_eq!(refusal(client.signed_in(&tokens.access_token).me().await), Some(Unauthenticated));
    for week in ["first", "second"] {
        storage.pass_minutes(6 * DAY);
        tokens = client.refresh(&refresh(&tokens, week)).await.unwrap();
    }
    storage.pass_minutes(7 * DAY + 15);
    assert_eq!(works(&client, &tokens).await, (false, false));
}

async fn a_reused_refresh_token_ends_its_session_only(storage: Storage) {
    let (client, first) = signed_in(&storage).await;
    let elsewhere = client.login(&login("张三", PASSWORD)).await.unwrap();
    let second = client.refresh(&refresh(&first, "a")).await.unwrap();
    assert_eq!(works(&client, &first).await, (false, false));
    assert_eq!(works(&client, &second).await, (false, false));
    assert_eq!(works(&client, &elsewhere).await, (true, true));
}

async fn a_lost_reply_can_be_asked_for_again(storage: Storage) {
    let (client, first) = signed_in(&storage).await;
    client.refresh(&refresh(&first, "a")).await.unwrap();
    let repeated = client.refresh(&refresh(&first, "a")).await.unwrap();
    // The first try, overtaken by its retry.
    client.refresh(&refresh(&first, "a")).await.unwrap();
    assert_eq!(works(&client, &repeated).await, (true, true));
    assert_eq!(refusal(client.refresh(&refresh(&first, "a")).await), Some(Unauthenticated));
}

async fn logging_out_ends_both_tokens(storage: Storage) {
    let (client, tokens) = signed_in(&storage).await;
    for _ in 0..2 {
        client.logout(&Logout { refresh_token: tokens.refresh_token.clone() }).await.unwrap();
    }
    assert_eq!(works(&client, &tokens).await, (false, false));
}

async fn nothing_stored_can_be_used_to_sign_in(storage: Storage) {
    let (_, tokens) = signed_in(&storage).await;
    let everything = sqlx::query("SELECT * FROM sessions JOIN users ON users.id = sessions.user_id");
    let row = everything.fetch_one(&mut storage.connect().await).await.unwrap();
    let stored: String = (0..row.len()).filter_map(|column| row.try_get::<String, _>(column).ok()).collect();
    assert!(stored.contains("$argon2id$"), "{stored}");
    let token_parts =
        [&tokens.access_token, &tokens.refresh_token].into_iter().flat_map(|token| token.split('_').skip(1));
    for secret in token_parts.chain([PASSWORD]) {
        assert!(!stored.contains(secret), "{secret}");
    }
}

async fn a_refresh_in_the_background_does_not_slide_the_session(storage: Storage) {
    let (client, first) = signed_in(&storage).await;
    storage.pass_minutes(6 * DAY);
    let unattended = Refresh { idle_seconds: 6 * DAY as u32 * 60, ..refresh(&first, "a") };
    let second = client.refresh(&unattended).await.unwrap();
    storage.pass_minutes(DAY + 15);
    assert_eq!(works(&client, &second).await, (false, false));
}
