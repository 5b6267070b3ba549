//! Quotes, tasks and works, and what is charged for them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use sqlx::Executor;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{Studio, WORKSPACE, drawn, png};
use crate::program::works_square;
use crate::school::Person;
use crate::support::{PASSWORD, Storage, login};

on_both_databases!(
    a_quote_that_is_expired_outdated_or_unaffordable_is_refused,
    only_what_arrived_is_charged,
    an_order_in_doubt_is_not_sent_again,
    cancelling_orders_nothing_more,
    a_taken_order_outlives_its_model_and_a_jump_of_the_clock,
    a_killed_server_goes_on_with_one_order_and_one_charge,
);
on_both_stores!(four_images_then_an_edit_of_one, a_video_from_a_first_frame_can_seek);

const IMAGES: &str = "POST /v1/images/generations";
const VIDEOS: &str = "POST /v1/contents/generations/tasks";
const VIDEO_TASK: &str = "GET /v1/contents/generations/tasks/t";
const MP4: &[u8] = b"\0\0\0\x18ftypisom0123456789";

/// Its status, how many works arrived, and what the student has paid in all.
async fn outcome(studio: &Studio) -> Value {
    let task = studio.ended().await;
    assert!(studio.vendor.is_quiet().await);
    json!([task["status"], task["assetIds"].as_array().unwrap().len(), studio.student.used().await as i64])
}

async fn four_images_then_an_edit_of_one(storage: Storage) {
    let studio = Studio::open(&storage).await;
    assert_eq!(studio.quote().await.0, 400);
    studio.set(json!({ "subject": "橘猫。", "lettering": ["春游"], "palette": ["橙", "白"], "motion": "奔跑", "aspect": "4:3", "count": 4 })).await;
    let (_, quote) = studio.quote().await;
    let shown = json!({ "id": quote["id"], "formVersion": 2, "medium": "image", "aspect": "4:3", "count": 4, "format": "PNG",
        "durationSeconds": null, "warnings": [], "points": 80.0, "expiresAt": 1_800_000_600 });
    assert_eq!(quote, shown);

    // A lock changes no value, and a client whose reply was lost confirms again.
    studio.edit(json!([{ "type": "lock", "field": "aspect" }])).await;
    let confirmed = futures::future::join_all([(); 3].map(|()| studio.confirm(&quote))).await;
    assert!(confirmed.iter().all(|(status, task)| *status == 200 && task["id"] == quote["id"]));
    for _ in 0..4 {
        let call = studio.expect(IMAGES).await;
        let prompt = "主体：橘猫。\n画面中只出现这些文字，逐字准确、清晰可读：“春游”。\n配色：橙、白。";
        assert_eq!(
            call.request,
            json!({ "model": "secret-painter", "prompt": prompt, "n": 1, "size": "1152x896" })
        );
        call.reply(200, &drawn());
    }
    assert_eq!(outcome(&studio).await, json!(["done", 4, 80]));
    let workspace = studio.read().await;
    assert!(
        !["secret", "主体：", "canvas/", "costEach"]
            .iter()
            .any(|secret| workspace.to_string().contains(secret)),
        "{workspace}"
    );
    let work = &workspace["assets"][3];
    let thumbnail = studio
        .student
        .request(&format!("GET {WORKSPACE}/assets/{}?thumbnail=true", work["id"].as_str().unwrap()))
        .send()
        .await
        .unwrap();
    assert_eq!(
        (&work["name"], image::load_from_memory(&thumbnail.bytes().await.unwrap()).unwrap().width()),
        (&json!("海报 4.png"), 512)
    );

    studio
        .generate(json!({ "reference": work["id"], "subject": "戴上帽子", "count": 1, "aspect": "1:1" }))
        .await;
    studio.expect("POST /v1/images/edits").await.reply(200, &drawn());
    assert_eq!(outcome(&studio).await, json!(["done", 1, 100]));
    let (_, restored) = studio.edit(json!([{ "type": "restore", "assetId": work["id"] }])).await;
    assert_eq!(
        (&restored["effects"]["changed"], &restored["effects"]["locked"]),
        (&json!(["subject", "count", "reference"]), &json!(["aspect"]))
    );
}

async fn a_video_from_a_first_frame_can_seek(storage: Storage) {
    let studio = Studio::open(&storage).await;
    assert_eq!(studio.upload("bad", png(400, 400)[..60].into()).await.0, 400);
    for (id, width, height) in [("small", 100, 100), ("thin", 1200, 400)] {
        studio.upload(id, png(width, height)).await;
        studio.set(json!({ "medium": "video", "motion": "眨眼", "duration": 2, "reference": id })).await;
        assert!(studio.quote().await.1["message"].as_str().unwrap().contains("首帧"), "{id}");
    }
    assert_eq!(studio.upload("frame", png(700, 400)).await, studio.upload("frame", png(8, 8)).await);
    let quote = studio.generate(json!({ "reference": "frame" })).await;
    assert_eq!(
        json!([
            quote["aspect"],
            quote["durationSeconds"],
            quote["points"],
            quote["warnings"].as_array().unwrap().len()
        ]),
        json!(["16:9", 4, 200.0, 2])
    );

    let call = studio.expect(VIDEOS).await;
    assert_eq!(
        (&call.request["duration"], &call.request["content"][1]["role"]),
        (&json!(4), &json!("first_frame"))
    );
    call.reply(200, &json!({ "id": "t" }));
    studio.expect(VIDEO_TASK).await.reply(500, &Value::Null);
    let url = format!("{}/result", studio.vendor.base_url);
    studio
        .expect(VIDEO_TASK)
        .await
        .reply(200, &json!({ "status": "succeeded", "content": { "video_url": url } }));
    // The first download breaks off.
    let mut download = studio.expect("GET /v1/result").await;
    assert!(!download.has_key);
    download.offer(200, &MP4[..10]);
    download.cut();
    studio.expect("GET /v1/result").await.offer(200, MP4);
    assert_eq!(outcome(&studio).await, json!(["done", 1, 200]));

    let path = format!("GET {WORKSPACE}/assets/{}", studio.ended().await["assetIds"][0].as_str().unwrap());
    for (range, status, bytes) in [
        ("bytes=12-14", 206, &b"012"[..]),
        ("bytes=-2", 206, b"89"),
        ("bytes=99-", 416, b""),
        ("bytes=-99", 200, MP4),
        ("", 200, MP4),
    ] {
        let reply = studio.student.request(&path).header("range", range).send().await.unwrap();
        assert_eq!((reply.status().as_u16(), &*reply.bytes().await.unwrap()), (status, bytes), "{range}");
    }
}

async fn a_quote_that_is_expired_outdated_or_unaffordable_is_refused(storage: Storage) {
    let studio = Studio::open(&storage).await;
    studio.set(json!({ "subject": "猫" })).await;
    let (_, quote) = studio.quote().await;
    studio.set(json!({ "style": "水彩" })).await;
    assert_eq!(studio.confirm(&quote).await.0, 409);

    let (_, quote) = studio.quote().await;
    let dearer = json!([{ "vendorId": "v", "model": "secret-painter", "price": 501 }]);
    studio.owner.ok("PUT /api/admin/slots/image", dearer).await;
    assert_eq!(studio.confirm(&quote).await.0, 409);

    let (_, quote) = studio.quote().await;
    assert_eq!(studio.confirm(&quote).await.0, 402);
    storage.pass_minutes(10);
    assert_eq!(studio.confirm(&quote).await.0, 409);
    assert_eq!((&studio.read().await["tasks"], studio.student.used().await), (&json!([]), 0.0));
}

async fn only_what_arrived_is_charged(storage: Storage) {
    let studio = Studio::open(&storage).await;
    studio.generate(json!({ "subject": "猫", "count": 3 })).await;
    // Being told to slow down is certain, so it may be sent again.
    studio.expect(IMAGES).await.reply(429, &json!({ "error": { "code": "rate_limit_exceeded" } }));
    let call = studio.expect(IMAGES).await;
    assert_eq!(studio.student.used().await, 60.0);
    call.reply(200, &drawn());
    studio.expect(IMAGES).await.reply(400, &json!({ "error": { "code": "moderation_blocked" } }));
    assert_eq!(outcome(&studio).await, json!(["partial", 1, 20]));

    studio.generate(json!({ "subject": "狗" })).await;
    studio
        .expect(IMAGES)
        .await
        .reply(200, &json!({ "data": [{ "b64_json": BASE64_STANDARD.encode("<html>") }] }));
    assert_eq!(outcome(&studio).await, json!(["failed", 0, 20]));
}

async fn an_order_in_doubt_is_not_sent_again(storage: Storage) {
    let studio = Studio::open(&storage).await;
    let quote = studio.generate(json!({ "subject": "猫", "count": 2 })).await;
    let mut call = studio.expect(IMAGES).await;
    call.offer(200, "{");
    call.cut();
    assert_eq!(outcome(&studio).await, json!(["unknown", 0, 0]));
    assert_eq!(studio.confirm(&quote).await.1["status"], "unknown");

    for (status, body) in [(504, "throttling"), (200, "<html>")] {
        studio.generate(json!({})).await;
        studio.expect(IMAGES).await.write(status, body);
        assert_eq!(outcome(&studio).await, json!(["unknown", 0, 0]), "{status}");
    }
}

async fn cancelling_orders_nothing_more(storage: Storage) {
    let studio = Studio::open(&storage).await;
    let cancel = async |quote: Value| {
        studio
            .student
            .ok(&format!("DELETE {WORKSPACE}/tasks/{}", quote["id"].as_str().unwrap()), Value::Null)
            .await
    };
    let quote = studio.generate(json!({ "subject": "猫", "count": 4 })).await;
    let call = studio.expect(IMAGES).await;
    assert_eq!(cancel(quote).await["status"], "cancelling");
    call.reply(200, &drawn());
    assert_eq!(outcome(&studio).await, json!(["cancelled", 1, 20]));

    let quote = studio.generate(json!({ "medium": "video" })).await;
    let call = studio.expect(VIDEOS).await;
    cancel(quote).await;
    call.reply(200, &json!({ "id": "t" }));
    studio.expect(VIDEO_TASK).await.reply(200, &json!({ "id": "t", "status": "queued" }));
    studio.expect(&VIDEO_TASK.replace("GET", "DELETE")).await.reply(200, &json!({}));
    assert_eq!(outcome(&studio).await, json!(["cancelled", 0, 20]));
}

async fn a_taken_order_outlives_its_model_and_a_jump_of_the_clock(storage: Storage) {
    let studio = Studio::open(&storage).await;
    studio.generate(json!({ "subject": "猫", "medium": "video" })).await;
    let call = studio.expect(VIDEOS).await;
    studio.owner.ok("PUT /api/admin/slots/video", json!([])).await;
    storage.pass_minutes(5);
    call.reply(200, &json!({ "id": "t" }));
    studio.expect(VIDEO_TASK).await.reply(200, &json!({}));
    let url = format!("{}/result", studio.vendor.base_url);
    studio
        .expect(VIDEO_TASK)
        .await
        .reply(200, &json!({ "status": "succeeded", "content": { "video_url": url } }));
    studio.expect("GET /v1/result").await.reply(404, &Value::Null);
    studio.expect("GET /v1/result").await.offer(200, MP4);
    assert_eq!(outcome(&studio).await, json!(["done", 1, 250]));
}

async fn a_killed_server_goes_on_with_one_order_and_one_charge(storage: Storage) {
    storage.open().await.unwrap().create_first_administrator(login("张三", PASSWORD)).await.unwrap();
    let start = async || {
        // As if the last node's claims had had their time to run out.
        storage
            .connect()
            .await
            .execute("UPDATE canvas_records SET held_until = 0 WHERE held_until IS NOT NULL")
            .await
            .unwrap();
        let mut node = works_square(&storage, &["serve", "--listen", "127.0.0.1:0"]).spawn().unwrap();
        (BufReader::new(node.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap(), node)
    };
    let (origin, mut node) = start().await;
    let mut studio = Studio::at(Person::sign_in(&origin, "张三", PASSWORD).await).await;

    // It dies with one order taken, another on its way, and the agent in the middle of an answer.
    studio.generate(json!({ "subject": "猫" })).await;
    let _on_its_way = studio.expect(IMAGES).await;
    studio.post("runs", json!({ "operationId": "r", "text": "你好" })).await;
    let _answering = studio.expect("POST /v1/chat/completions").await;
    studio.generate(json!({ "medium": "video" })).await;
    studio.expect(VIDEOS).await.reply(200, &json!({ "id": "t" }));
    let _asked_after = studio.expect(VIDEO_TASK).await;
    node.kill().await.unwrap();

    let (origin, _node) = start().await;
    studio.student.origin = origin;
    let url = format!("{}/result", studio.vendor.base_url);
    studio
        .expect(VIDEO_TASK)
        .await
        .reply(200, &json!({ "status": "succeeded", "content": { "video_url": url } }));
    studio.expect("GET /v1/result").await.offer(200, MP4);
    let statuses = |workspace: &Value| {
        json!([
            workspace["tasks"][0]["status"],
            workspace["tasks"][1]["status"],
            workspace["runs"][0]["status"]
        ])
    };
    studio.until(|workspace| statuses(workspace) == json!(["unknown", "done", "failed"])).await;
    assert!(studio.vendor.is_quiet().await);
    let charges =
        sqlx::query_as("SELECT ability, state, amount FROM charges WHERE ability <> 'chat' ORDER BY ability");
    let charges: Vec<(String, String, i64)> = charges.fetch_all(&mut storage.connect().await).await.unwrap();
    assert_eq!(json!(charges), json!([["image", "refunded", 0], ["video", "settled", 250_000]]));
}

/// The vendor has sent the only copy, and it is paid for.
#[tokio::test]
async fn a_work_outwaits_a_store_that_is_away() {
    let storage = Storage::sqlite();
    let studio = Studio::open(&storage).await;
    let obstacle = storage.data_dir().join("files/canvas");
    std::fs::write(&obstacle, "").unwrap();
    let quote = studio.generate(json!({ "subject": "橘猫" })).await;
    studio.expect(IMAGES).await.reply(200, &drawn());
    let task = format!("{WORKSPACE}/tasks/{}", quote["id"].as_str().unwrap());
    assert_eq!(studio.student.get(&format!("{task}?wait=1")).await["status"], "generating");
    std::fs::remove_file(obstacle).unwrap();
    assert_eq!(outcome(&studio).await, json!(["done", 1, 20]));
    assert_eq!(studio.student.get(&format!("{task}?wait=25")).await["status"], "done");
}

#[tokio::test]
async fn a_task_says_when_it_waits_for_a_key_to_be_mended() {
    let storage = Storage::sqlite();
    let studio = Studio::open(&storage).await;
    studio.generate(json!({ "subject": "橘猫", "medium": "video" })).await;
    studio.expect(VIDEOS).await.reply(200, &json!({ "id": "t" }));
    studio.expect(VIDEO_TASK).await.reply(401, &json!({ "error": { "code": "AuthenticationError" } }));
    let waiting = studio.until(|workspace| workspace["tasks"][0]["problem"]["code"] == "vendorRefused").await;
    assert_eq!(waiting["tasks"][0]["status"], "queued");
    studio.expect(VIDEO_TASK).await.reply(200, &json!({ "id": "t", "status": "running" }));
    let mended = studio.until(|workspace| workspace["tasks"][0]["status"] == "generating").await;
    assert_eq!(mended["tasks"][0]["problem"], Value::Null);
}
