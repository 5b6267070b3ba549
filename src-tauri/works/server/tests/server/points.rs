use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde_json::{Value, json};

use crate::school::{Person, column};
use crate::support::{PASSWORD, Storage};
use crate::vendor::Vendor;

on_both_databases!(
    calls_made_at_once_on_two_nodes_cannot_overspend,
    an_allowance_runs_out_and_starts_afresh,
    a_dead_nodes_reservation_is_refunded,
    calls_are_limited_by_the_minute,
);

async fn spend(person: &Person, vendor: &Vendor, tokens: u32) {
    let asked = person.chat(json!({}));
    vendor.next().await.finish(0, tokens);
    assert!(asked.await.unwrap().text().await.unwrap().ends_with("[DONE]\n\n"));
}

async fn refusal(person: &Person) -> (u16, Value) {
    let reply = person.chat(json!({})).await.unwrap();
    (reply.status().as_u16(), reply.json::<Value>().await.unwrap()["error"]["message"].take())
}

async fn calls_made_at_once_on_two_nodes_cannot_overspend(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let (vendor, other_node) = (owner.add_vendor().await, storage.start().await.1);
    owner.ok("POST /api/admin/departments", json!({ "name": "一班", "allowance": 5 })).await;
    let alone = vec![owner.add("独自", json!({ "allowance": 5 })).await];
    let class = vec![
        owner.add("甲同学", json!({ "department": "一班" })).await,
        owner.add("乙同学", json!({ "department": "一班" })).await,
    ];
    for people in [alone, class] {
        let callers = people
            .iter()
            .flat_map(|person| [person.clone(), Person { origin: other_node.clone(), ..person.clone() }]);
        let mut replies: FuturesUnordered<_> =
            callers.cycle().take(16).map(|caller| caller.chat(json!({ "max_tokens": 1000 }))).collect();
        let (mut open, mut refused) = (Vec::new(), Vec::new());
        while open.len() + refused.len() < 16 {
            tokio::select! {
                call = vendor.next() => open.push(call),
                reply = replies.next() => refused.push(reply.unwrap().unwrap().status().as_u16()),
            }
        }
        assert_eq!((open.len(), refused), (5, vec![429; 11]));
        open.into_iter().for_each(|call| call.finish(0, 1000));
        while let Some(reply) = replies.next().await {
            reply.unwrap().text().await.unwrap();
        }
        assert_eq!(
            (people[0].client().balance().await.unwrap().remaining, refusal(&people[0]).await.0),
            (Some(0.0), 402)
        );
    }
    assert_eq!(column(&owner.get("/api/admin/departments").await, "used"), json!([5.0]));
}

async fn an_allowance_runs_out_and_starts_afresh(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    owner
        .ok("PUT /api/admin/tenants/default", json!({ "name": "一中", "period": "day", "allowanceEach": 1 }))
        .await;
    let password = owner
        .ok("POST /api/admin/people", json!({ "username": "小明", "name": "", "role": "student" }))
        .await["password"]
        .take();
    let sign_in = async || Person::sign_in(&owner.origin, "小明", password.as_str().unwrap()).await;
    spend(&sign_in().await, &vendor, 900).await;
    // The tenant's cap is for students, and with none the use still shows.
    spend(&owner, &vendor, 20_000).await;
    assert_eq!(
        owner.get("/api/points").await,
        json!({ "period": "day", "used": 20.0, "allowance": null, "remaining": null })
    );

    // The clock began at 16:00 in China.
    storage.pass_minutes(8 * 60 - 1);
    assert_eq!(
        refusal(&sign_in().await).await,
        (402, json!("你今天的设计点不够了。请让老师联系管理员增加额度，或等到明天。"))
    );
    storage.pass_minutes(1);
    spend(&sign_in().await, &vendor, 300).await;

    let usage = Person::sign_in(&owner.origin, "张三", PASSWORD).await.get("/api/usage?days=3").await;
    assert_eq!(usage["dates"], json!(["2027-01-14", "2027-01-15", "2027-01-16"]));
    let day =
        |date, points, calls| json!({ "date": date, "ability": "chat", "points": points, "calls": calls });
    assert_eq!(usage["days"], json!([day("2027-01-15", 20.9, 2), day("2027-01-16", 0.3, 1)]));
    assert_eq!(
        (column(&usage["people"], "name"), column(&usage["people"], "points")),
        (json!(["张三", "小明"]), json!([20.0, 1.2]))
    );
}

async fn a_dead_nodes_reservation_is_refunded(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    let (asked, call) = (owner.chat(json!({})), vendor.next().await);
    storage.pass_minutes(2);
    let on_the_next_node = Person::administrator(&storage).await;
    while on_the_next_node.used().await > 0.0 {
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    // If that node lives after all, it does not close the charge again.
    call.finish(0, 1000);
    asked.await.unwrap().text().await.unwrap();
    assert_eq!(on_the_next_node.used().await, 0.0);
}

async fn calls_are_limited_by_the_minute(storage: Storage) {
    storage.configure("[limits]\nmodel_calls_per_minute = 1");
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    spend(&owner, &vendor, 1).await;
    assert_eq!(refusal(&owner).await.0, 429);
    storage.pass_minutes(1);
    spend(&owner, &vendor, 1).await;
}
