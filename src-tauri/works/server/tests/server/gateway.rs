use serde_json::{Value, json};
use sqlx::Row;

use crate::school::Person;
use crate::support::Storage;

on_both_databases!(
    a_gateway_token_opens_the_gateway_alone_and_briefly,
    events_pass_as_they_come_and_leaving_cancels_the_call,
    a_failure_is_refunded_and_names_no_key,
    a_request_cannot_ask_for_more_than_was_reserved,
    a_key_is_sealed_and_never_sent_to_a_new_address,
    thinking_that_ignores_its_limit_is_cut,
);

async fn a_gateway_token_opens_the_gateway_alone_and_briefly(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let _vendor = owner.add_vendor().await;
    let agent = Person { token: owner.client().gateway_token().await.unwrap().token, ..owner.clone() };
    let capabilities = json!({ "images": false, "thinking_levels": ["off"], "web_search": false, "context_window": 128_000 });
    assert_eq!(
        agent.get("/api/gateway/v1/models").await["data"],
        json!([{ "id": "m", "owned_by": "custom", "model_capabilities": capabilities }])
    );
    for route in ["GET /api/auth/me", "POST /api/gateway/token", "GET /api/admin/services"] {
        assert_eq!(agent.send(route, Value::Null).await.0, 401, "{route}");
    }
    storage.pass_minutes(15);
    assert_eq!(agent.send("GET /api/gateway/v1/models", Value::Null).await.0, 401);
}

async fn events_pass_as_they_come_and_leaving_cancels_the_call(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    let (asked, mut call) = (owner.chat(json!({})), vendor.next().await);
    // One event in two pieces.
    call.write(200, "data: {\"choices\":[{\"delta\":{\"cont");
    call.write(200, &format!("ent\":\"{}\"}}}}]}}\r\n\r\n", "字".repeat(500)));
    let mut reply = asked.await.unwrap();
    let mut received = Vec::new();
    while !received.ends_with(b"\n\n") {
        received.extend(reply.chunk().await.unwrap().unwrap());
    }
    assert_eq!(String::from_utf8(received).unwrap().matches('字').count(), 500);
    assert_eq!(owner.used().await, 8.192);

    drop(reply);
    call.body.closed().await;
    while owner.used().await == 8.192 {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    assert_eq!(owner.used().await, 0.5);

    // Also before the vendor has said anything.
    let (asked, call) = (owner.chat(json!({})), vendor.next().await);
    asked.abort();
    call.body.closed().await;
}

async fn a_failure_is_refunded_and_names_no_key(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    let cases = [
        (429, "slow down", 429, "ready"),
        (200, "<html>portal</html>", 424, "failing"),
        (200, "data: {\"error\":{\"message\":\"DataInspectionFailed\"}}\n\n", 400, "failing"),
        (400, "vendor-key: too long", 400, "failing"),
        (401, "vendor-key is wrong", 424, "failing"),
    ];
    for (status, body, expected, state) in cases {
        let asked = owner.chat(json!({}));
        vendor.next().await.write(status, body);
        let reply = asked.await.unwrap();
        assert_eq!(reply.status(), expected, "{body}");
        let text = reply.text().await.unwrap();
        assert_eq!(
            (text.contains("vendor-key"), text.contains("too long")),
            (false, body.contains("too long"))
        );
        assert_eq!(
            (owner.used().await, &owner.get("/api/auth/me").await["offer"]["abilities"][0]["state"]),
            (0.0, &json!(state))
        );
    }

    let asked = owner.chat(json!({}));
    vendor.next().await.say("说到一半");
    let cut = asked.await.unwrap().text().await.unwrap();
    assert!(cut.contains("说到一半") && cut.contains("works_square") && !cut.contains("[DONE]"), "{cut}");

    let asked = owner.chat(json!({ "stream": false }));
    let whole = json!({ "choices": [{ "message": { "content": "好" } }], "usage": { "prompt_tokens": 1, "completion_tokens": 996 } });
    vendor.next().await.write(200, &whole.to_string());
    assert_eq!(asked.await.unwrap().json::<Value>().await.unwrap(), whole);
    assert_eq!(
        (owner.used().await, &owner.get("/api/auth/me").await["offer"]["abilities"][0]["state"]),
        (1.0, &json!("ready"))
    );
}

async fn a_request_cannot_ask_for_more_than_was_reserved(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let (vendor, student) = (owner.add_vendor().await, owner.add("小明", json!({ "allowance": 2 })).await);
    let tools = json!([{ "type": "web_search" }, { "type": "function" }]);
    let asked = student.chat(json!({ "n": 9, "max_completion_tokens": 50_000, "enable_search": true, "tools": tools, "enable_thinking": true }));
    let call = vendor.next().await;
    let expected = json!({
        "model": "m", "stream": true, "messages": [{ "role": "user", "content": "你好" }], "enable_thinking": true,
        "max_tokens": 2000, "tools": [{ "type": "function" }], "stream_options": { "include_usage": true },
    });
    assert_eq!(call.request, expected);
    call.finish(10, 99_000);
    asked.await.unwrap().text().await.unwrap();
    assert_eq!(student.used().await, 2.0);
}

async fn a_key_is_sealed_and_never_sent_to_a_new_address(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    let row =
        sqlx::query("SELECT sealed_key FROM vendors").fetch_one(&mut storage.connect().await).await.unwrap();
    assert!(
        !row.get::<String, _>(0).contains(&hex::encode("vendor-key"))
            && !row.get::<String, _>(0).contains("vendor-key")
    );
    let save = async |base_url: &str| {
        owner.send("PUT /api/admin/vendors/v", json!({ "provider": "custom", "baseUrl": base_url })).await
    };
    assert_eq!(save(&format!("{}/v1", owner.origin)).await.0, 400);
    assert_eq!(save(&vendor.base_url).await.1["vendors"][0]["key"], "saved");

    storage.kill_nodes();
    std::fs::remove_file(storage.data_dir().join(works_server::MASTER_KEY_FILE)).unwrap();
    let services = Person::administrator(&storage).await.get("/api/admin/services").await;
    assert_eq!(
        (&services["vendors"][0]["key"], &services["slots"][0]["status"]["state"]),
        (&json!("lost"), &json!("failing"))
    );
}

async fn thinking_that_ignores_its_limit_is_cut(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let (vendor, student) = (owner.add_vendor().await, owner.add("小明", json!({ "allowance": 50 })).await);
    let (asked, mut call) = (student.chat(json!({ "max_tokens": 300 })), vendor.next().await);
    call.say(&"想".repeat(601));
    let answer = asked.await.unwrap().text().await.unwrap();
    assert!(answer.ends_with("\"finish_reason\":\"length\"}]}\n\ndata: [DONE]\n\n"), "{answer}");
    call.body.closed().await;
}
