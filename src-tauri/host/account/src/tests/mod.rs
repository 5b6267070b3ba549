//! The session's rules.

mod world;

use futures::future::join_all;
use makelore_kernel::ErrorCode;
use serde_json::Value;

use crate::session::RECORD;
use world::{DAY, MINUTE, World};

#[tokio::test]
async fn touching_slides_the_session_across_restarts_until_seven_idle_days() {
    let world = World::new().await;
    let mut app = world.sign_in().await;
    for _ in 0..3 {
        // While the access token lasts, so that the server does not hear of it.
        world.pass(10 * MINUTE);
        assert_eq!(app.touch().await, "online");
        app.crash().await;
        world.pass(7 * DAY - MINUTE);
        app = world.start().await;
        assert_eq!(app.touch().await, "online");
    }
    world.pass(7 * DAY);
    assert_eq!(app.touch().await, "idle");
    assert!(!world.saved_login().exists());
}

#[tokio::test]
async fn calls_and_starts_with_nobody_there_slide_nothing() {
    let world = World::new().await;
    let mut app = world.sign_in().await;
    for day in 1..=7 {
        app.crash().await;
        world.pass(DAY);
        app = world.start().await;
        assert_eq!(app.check().await, if day < 7 { "online" } else { "idle" });
    }
}

#[tokio::test]
async fn many_expired_calls_cause_one_refresh_even_if_it_fails() {
    let world = World::new().await;
    let app = world.sign_in().await;
    let works = app.account.signed_in().unwrap().scope().works;
    for (is_lost, expected) in [(false, None), (true, Some(ErrorCode::Unreachable))] {
        world.pass(15 * MINUTE);
        world.network.lock().loses_refresh_replies = is_lost;
        let outcomes = join_all((0..20).map(|_| works.call(async |client| client.me().await))).await;
        assert_eq!(
            outcomes.into_iter().map(|outcome| Some(outcome.err()?.code)).collect::<Vec<_>>(),
            [expected; 20]
        );
        assert_eq!(std::mem::take(&mut world.network.lock().refreshes), 1);
    }
}

#[tokio::test]
async fn a_lost_reply_logs_nobody_out_even_after_a_crash() {
    let world = World::new().await;
    let app = world.sign_in().await;
    world.pass(DAY);
    world.network.lock().loses_refresh_replies = true;
    assert_eq!(app.check().await, "offline");
    app.crash().await;
    world.network.lock().loses_refresh_replies = false;
    let app = world.start().await;
    assert_eq!(app.check().await, "online");
    world.pass(DAY);
    assert_eq!(app.check().await, "online");
}

#[tokio::test]
async fn a_copied_login_ends_the_session_for_both() {
    let world = World::new().await;
    let app = world.sign_in().await;
    let copy = std::fs::read(world.saved_login()).unwrap();
    for _ in 0..2 {
        world.pass(DAY);
        assert_eq!(app.touch().await, "online");
    }
    std::fs::write(world.saved_login(), copy).unwrap();
    assert_eq!(world.start().await.check().await, "ended");
    assert_eq!(app.check().await, "ended");
}

#[tokio::test]
async fn being_offline_or_at_another_server_logs_nobody_out() {
    let world = World::new().await;
    world.sign_in().await.crash().await;
    world.pass(DAY);
    world.network.lock().is_down = true;
    let app = world.start().await;
    assert_eq!(app.touch().await, "offline");

    world.network.lock().is_down = false;
    world.put_server_at_the_address("at home").await;
    assert_eq!((app.check().await, world.network.lock().refreshes), ("offline", 0));
    world.put_server_at_the_address("school").await;
    assert_eq!(app.check().await, "online");
}

#[tokio::test]
async fn a_reset_password_ends_the_session_at_once() {
    let world = World::new().await;
    let (app, server) = (world.sign_in().await, world.put_server_at_the_address("school").await);
    server.reset_password(&server.user("小明").await.unwrap().me.id, "another one".into()).await.unwrap();
    assert_eq!(app.check().await, "ended");
}

#[tokio::test]
async fn a_token_without_an_identity_is_repaired_or_cleared() {
    for (is_down, expected) in [(false, "online"), (true, "ended")] {
        let world = World::new().await;
        let app = world.sign_in().await;
        let mut record: Value = app.account.saved.read(RECORD).await.unwrap();
        record.as_object_mut().unwrap().remove("identity").unwrap();
        app.account.saved.write(RECORD, &record).await;
        app.crash().await;
        world.network.lock().is_down = is_down;
        assert_eq!((world.start().await.check().await, world.saved_login().exists()), (expected, !is_down));
    }
}

#[tokio::test]
async fn a_logout_reaches_the_server_though_the_app_quits_at_once() {
    let world = World::new().await;
    let app = world.sign_in().await;
    let copy = std::fs::read(world.saved_login()).unwrap();
    assert_eq!(app.call("account.logout").await, None);
    app.account.shut_down().await;
    app.crash().await;
    assert_eq!(world.start().await.check().await, "signed out");
    std::fs::write(world.saved_login(), copy).unwrap();
    assert_eq!(world.start().await.check().await, "ended");
}
