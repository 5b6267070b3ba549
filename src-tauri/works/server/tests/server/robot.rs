//! Robot's records. Conversations are tested with the simulator in `tests/doubles`.

use serde_json::{Value, json};

use crate::school::{Person, column};
use crate::support::{Storage, http};
use crate::vendor::Vendor;

on_both_databases!(
    a_code_expires_and_works_once,
    a_robot_is_lent_only_within_reach_and_comes_back,
    turns_are_kept_by_day_and_an_edited_memory_wins,
);

const AGENT: &str = "/api/robot/agents/a";

/// What the robot with this MAC address is told when it starts.
async fn check_version(origin: &str, mac: &str) -> Value {
    let request = http().post(format!("{origin}/xiaozhi/ota/")).header("user-agent", "bread-compact/2.4.2");
    let request = request.header("device-id", mac).header("client-id", format!("client-of-{mac}"));
    request.send().await.unwrap().json().await.unwrap()
}

async fn code_of(origin: &str, mac: &str) -> Value {
    check_version(origin, mac).await["activation"]["code"].clone()
}

async fn bind(owner: &Person, device: &str, agent: &str, code: &Value) -> (u16, Value) {
    owner.send(&format!("PUT /api/robot/devices/{device}"), json!({ "agentId": agent, "code": code })).await
}

/// The agent `a`, with the robot `d`.
pub async fn set_up(owner: &Person, name: &str) {
    owner.ok(&format!("PUT {AGENT}"), json!({ "name": name })).await;
    assert_eq!(bind(owner, "d", "a", &code_of(&owner.origin, "aa:bb:cc:dd:ee:01").await).await.0, 200);
}

/// Returns what the model was sent.
pub async fn talk(owner: &Person, vendor: &Vendor, turn: &str, said: &'static str, reply: &str) -> Value {
    let request = owner.request(&format!("POST {AGENT}/trials?turnId={turn}")).body(said);
    let answering = async {
        let mut call = vendor.next().await;
        let messages = call.request["messages"].clone();
        call.say(reply);
        call.finish(1, 1000);
        messages
    };
    tokio::join!(async { request.send().await.unwrap().text().await.unwrap() }, answering).1
}

async fn a_code_expires_and_works_once(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    owner.ok(&format!("PUT {AGENT}"), json!({ "name": "小智" })).await;
    let mac = "aa:bb:cc:dd:ee:0f";
    let stale = code_of(&owner.origin, mac).await;
    storage.pass_minutes(14);
    assert_eq!(code_of(&owner.origin, mac).await, stale);
    storage.pass_minutes(1);
    let owner = Person::administrator(&storage).await;
    assert_eq!(bind(&owner, "d", "a", &stale).await.0, 404);

    let waiting = check_version(&owner.origin, mac).await;
    let code = &waiting["activation"]["code"];
    let racing = tokio::join!(bind(&owner, "d", "a", code), bind(&owner, "e", "a", code));
    assert_eq!([racing.0.0.min(racing.1.0), racing.0.0.max(racing.1.0)], [200, 404]);
    let devices = &owner.get("/api/robot").await["devices"];
    assert_eq!(
        ["alias", "board", "firmware"].map(|field| column(devices, field)),
        [json!(["机器人 EE0F"]), json!(["bread-compact"]), json!(["2.4.2"])]
    );
    // It keeps the token that came with its code.
    let bound = check_version(&owner.origin, mac).await;
    assert_eq!((bound.get("activation"), &bound["websocket"]), (None, &waiting["websocket"]));
}

async fn a_robot_is_lent_only_within_reach_and_comes_back(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let teacher = owner.add("王老师", json!({ "role": "teacher", "teaches": ["一班"] })).await;
    let pupil = owner.add("小明", json!({ "department": "一班" })).await;
    let other = owner.add("小红", json!({ "department": "二班" })).await;
    set_up(&teacher, "助教").await;
    pupil.ok("PUT /api/robot/agents/ming", json!({ "name": "豆豆" })).await;
    other.ok("PUT /api/robot/agents/hong", json!({ "name": "球球" })).await;
    let change = async |who: &Person, change| who.send("POST /api/robot/devices/d/changes", change).await.0;
    let lend = |agent| json!({ "type": "lend", "agentId": agent });
    let devices = async |who: &Person, field| column(&who.get("/api/robot").await["devices"], field);

    assert_eq!(
        teacher.get("/api/robot/borrowers").await,
        json!([{ "agentId": "ming", "agentName": "豆豆", "userName": "小明", "className": "一班" }])
    );
    assert_eq!([change(&teacher, lend("hong")).await, change(&teacher, lend("ming")).await], [404, 200]);
    assert_eq!(devices(&teacher, "lentTo").await, json!([{ "userName": "小明", "agentName": "豆豆" }]));
    assert_eq!(devices(&pupil, "lentBy").await, json!(["王老师"]));
    assert_eq!(devices(&pupil, "agentId").await, json!(["ming"]));

    assert_eq!(change(&pupil, json!({ "type": "volume", "level": 30 })).await, 200);
    assert_eq!(devices(&teacher, "volume").await, json!([30]));
    for refused in
        [json!({ "type": "rename", "alias": "我的" }), json!({ "type": "move", "agentId": "ming" })]
    {
        assert_eq!(change(&pupil, refused).await, 403);
    }
    assert_eq!(pupil.send("DELETE /api/robot/devices/d", Value::Null).await.0, 403);
    assert_eq!(teacher.send(&format!("DELETE {AGENT}"), Value::Null).await.0, 409);

    assert_eq!(change(&teacher, json!({ "type": "return" })).await, 200);
    assert_eq!(devices(&pupil, "id").await, json!([]));
    // Nor does a borrower who goes take it with them.
    change(&teacher, lend("ming")).await;
    owner.ok(&format!("DELETE /api/admin/people/{}", pupil.id), Value::Null).await;
    assert_eq!(devices(&teacher, "lentTo").await, json!([null]));
}

async fn turns_are_kept_by_day_and_an_edited_memory_wins(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    set_up(&owner, "小智").await;
    talk(&owner, &vendor, "1", "我叫小明", "[happy]你好，小明。").await;
    let sent = talk(&owner, &vendor, "2", "我喜欢恐龙", "真棒。").await;
    assert_eq!(
        column(&sent, "content").as_array().unwrap()[1..],
        ["我叫小明", "[happy]你好，小明。", "我喜欢恐龙"]
    );
    assert_eq!(owner.used().await, 2.0);
    assert_eq!(
        owner.request(&format!("POST {AGENT}/trials?turnId=2")).body("再来").send().await.unwrap().status(),
        409
    );

    owner.ok(&format!("POST {AGENT}/memory"), Value::Null).await;
    let mut summary = vendor.next().await;
    assert!(
        summary.request["messages"][1]["content"]
            .as_str()
            .unwrap()
            .contains("对方：我喜欢恐龙\n机器人：真棒。")
    );
    let edit = async |text, revision| {
        owner.send(&format!("PUT {AGENT}/memory"), json!({ "text": text, "revision": revision })).await.0
    };
    assert_eq!([edit("他叫大明", 0).await, edit("他叫中明", 0).await], [200, 409]);
    summary.say("他叫小明。");
    summary.finish(1, 1000);

    storage.pass_minutes(24 * 60);
    let owner = Person::administrator(&storage).await;
    let sent = talk(&owner, &vendor, "3", "我是谁", "大明。").await;
    assert_eq!(column(&sent, "role"), json!(["system", "user"]));
    assert!(sent[0]["content"].as_str().unwrap().contains("# 你记得的事\n他叫大明\n"));

    let days = owner.get(&format!("{AGENT}/days")).await;
    assert_eq!(
        [column(&days, "day"), column(&days, "turns")],
        [json!(["2027-01-16", "2027-01-15"]), json!([1, 2])]
    );
    let first_day = format!("{AGENT}/turns?day=2027-01-15");
    owner.ok(&format!("DELETE {first_day}&turnId=1"), Value::Null).await;
    assert_eq!(column(&owner.get(&first_day).await, "heard"), json!(["我喜欢恐龙"]));
    owner.ok(&format!("DELETE {first_day}"), Value::Null).await;
    assert_eq!(column(&owner.get(&format!("{AGENT}/days")).await, "day"), json!(["2027-01-16"]));
}
