//! The prompt museum: what shows, how it is found, and where it comes from.

use serde_json::{Value, json};

use crate::canvas::{Studio, WORKSPACE, drawn, png};
use crate::school::{Person, column, merged};
use crate::support::Storage;

on_both_databases!(search_filters_and_pages_agree, a_teacher_promotes_a_generated_work_of_their_student);
on_both_stores!(nothing_shows_until_its_rights_are_complete_and_reviewed);

const SHOWN: &str = "/api/museum/prompts";
const CURATED: &str = "/api/admin/museum/prompts";

fn complete() -> Value {
    json!({ "title": "橘猫", "prompt": "窗台上的猫", "author": "王老师", "source": "美术课", "licence": "CC BY 4.0", "pictureRights": "本人同意" })
}

async fn save(curator: &Person, id: &str, fields: Value, revision: i64) -> (u16, Value) {
    curator
        .send(
            &format!("PUT {CURATED}/{id}"),
            merged(merged(complete(), fields), json!({ "revision": revision })),
        )
        .await
}

async fn review(curator: &Person, id: &str, revision: i64, publish: bool) -> (u16, Value) {
    curator
        .send(&format!("POST {CURATED}/{id}/review"), json!({ "revision": revision, "publish": publish }))
        .await
}

async fn set_picture(curator: &Person, id: &str, bytes: Vec<u8>) -> u16 {
    curator
        .request(&format!("PUT {CURATED}/{id}/picture"))
        .body(bytes)
        .send()
        .await
        .unwrap()
        .status()
        .as_u16()
}

pub async fn publish(curator: &Person, id: &str, fields: Value, picture: Option<Vec<u8>>) {
    save(curator, id, fields, 0).await;
    let revision = 1 + i64::from(picture.is_some());
    if let Some(bytes) = picture {
        set_picture(curator, id, bytes).await;
    }
    assert_eq!(review(curator, id, revision, true).await.1["status"], "published");
}

async fn nothing_shows_until_its_rights_are_complete_and_reviewed(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let (teacher, student) =
        (owner.add("王老师", json!({ "role": "teacher" })).await, owner.add("小明", json!({})).await);
    let shows = async || {
        let listed = column(&student.get(SHOWN).await, "id")[0] == "e";
        let client = student.client();
        assert_eq!(
            (client.exhibit("e").await.is_ok(), client.exhibit_picture("e", true).await.is_ok()),
            (listed, listed)
        );
        listed
    };
    let lacking = json!({ "licence": " ", "pictureRights": "" });
    assert_eq!(save(&teacher, "e", lacking.clone(), 0).await.1["missing"], json!(["许可证"]));
    // The reply was lost.
    assert_eq!(save(&teacher, "e", lacking, 0).await.1["revision"], 1);
    assert_eq!(
        (
            set_picture(&teacher, "e", b"words".into()).await,
            set_picture(&teacher, "e", png(3000, 1500)).await
        ),
        (400, 200)
    );
    assert_eq!(
        review(&teacher, "e", 2, true).await.1["message"],
        "还缺“许可证”、“素材授权”，不能发布。请先补全。"
    );
    assert_eq!(
        (save(&owner, "e", json!({}), 1).await.0, save(&owner, "e", json!({}), 2).await.0),
        (409, 200)
    );
    assert_eq!((review(&teacher, "e", 2, true).await.0, shows().await), (409, false));
    assert_eq!(
        (review(&teacher, "e", 3, true).await.1["reviewedBy"].clone(), shows().await),
        (json!("王老师"), true)
    );

    owner.ok(&format!("DELETE /api/admin/people/{}", teacher.id), Value::Null).await;
    for (thumbnail, width) in [(false, 2048), (true, 512)] {
        let jpeg = student.client().exhibit_picture("e", thumbnail).await.unwrap();
        assert_eq!(image::load_from_memory(&jpeg).unwrap().width(), width);
    }
    assert_eq!(
        (save(&owner, "e", json!({ "prompt": "别的" }), 4).await.1["status"].clone(), shows().await),
        (json!("draft"), false)
    );
    set_picture(&owner, "e", png(9, 9)).await;
    assert_eq!(owner.get(&format!("{CURATED}/e")).await["missing"], json!(["素材授权"]));
    save(&owner, "e", json!({}), 6).await;
    assert_eq!(review(&owner, "e", 7, true).await.0, 200);
    assert_eq!(
        (review(&owner, "e", 0, false).await.1["status"].clone(), shows().await),
        (json!("withdrawn"), false)
    );
    assert_eq!(column(&owner.get(&format!("{CURATED}?status=withdrawn")).await, "id"), json!(["e"]));
    assert_eq!(column(&owner.get("/api/admin/audit").await, "summary")[0], "撤下提示词：“橘猫”");

    owner.edit(&student, json!({ "switches": { "canvas": false } })).await;
    assert_eq!(student.send(&format!("GET {SHOWN}"), Value::Null).await.0, 403);
}

async fn search_filters_and_pages_agree(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    // The first look is from several at once, and a starter prompt that is deleted stays so.
    let first = futures::future::join_all([(); 3].map(|()| owner.get(SHOWN))).await.remove(0);
    owner.ok(&format!("DELETE {CURATED}/{}", first["items"][0]["id"].as_str().unwrap()), Value::Null).await;
    let (mut ids, mut cursor) = (std::collections::BTreeSet::new(), json!(""));
    while let Some(after) = cursor.as_str() {
        let page = owner.get(&format!("{SHOWN}?cursor={after}")).await;
        assert!(page["items"].as_array().unwrap().iter().all(|card| ids.insert(card["id"].to_string())));
        cursor = page["next"].clone();
    }
    assert_eq!(ids.len() as i64, first["total"].as_i64().unwrap() - 1);
    assert!(ids.len() > first["items"].as_array().unwrap().len());

    for (id, prompt, scene, style) in
        [("a", "试题ＱＺ 100%", "甲", "丙"), ("b", "试题qz", "甲", "丁"), ("c", "试题", "乙", "丙")]
    {
        publish(&owner, id, json!({ "prompt": prompt, "scene": scene, "style": style }), None).await;
    }
    let find = async |query: &str| owner.get(&format!("{SHOWN}?query={query}")).await;
    for (query, expected) in [
        ("试题", json!(["c", "b", "a"])),
        ("Ｑz　试题", json!(["b", "a"])),
        ("试题 %25", json!(["a"])),
        ("试_", json!([])),
        ("试题&scene=甲&style=丙", json!(["a"])),
    ] {
        assert_eq!(column(&find(query).await, "id"), expected, "{query}");
    }
    let page = find("试题&style=丁").await;
    assert_eq!(
        json!([page["total"], page["scenes"], page["styles"], page["subjects"]]),
        json!([1, [{ "name": "甲", "count": 1 }], [{ "name": "丙", "count": 2 }, { "name": "丁", "count": 1 }], []])
    );
}

async fn a_teacher_promotes_a_generated_work_of_their_student(storage: Storage) {
    let studio = Studio::open(&storage).await;
    studio.owner.edit(&studio.student, json!({ "department": "一班" })).await;
    let teacher = studio.owner.add("王老师", json!({ "role": "teacher", "teaches": ["一班"] })).await;
    studio.upload("photo", png(8, 8)).await;
    studio
        .generate(json!({ "subject": "橘猫。", "lettering": ["春游"], "purpose": "海报", "motion": "奔跑" }))
        .await;
    studio.vendor.next().await.reply(200, &drawn());
    let id = studio.ended().await["assetIds"][0].as_str().unwrap().to_owned();

    let works = "/api/admin/museum/works";
    assert_eq!(column(&teacher.get(works).await, "assetId"), json!([id]));
    assert_eq!(teacher.send(&format!("POST {works}/w/photo"), Value::Null).await.0, 404);
    let record = teacher.ok(&format!("POST {works}/w/{id}"), Value::Null).await;
    assert_eq!(
        json!([record["title"], record["prompt"], record["author"], record["status"], record["missing"]]),
        json!([
            "海报",
            "主体：橘猫\n画面文字：春游\n用途：海报\n画幅：1:1",
            "小明",
            "draft",
            ["许可证", "素材授权"]
        ])
    );
    assert_eq!(teacher.ok(&format!("POST {works}/w/{id}"), Value::Null).await, record);

    studio.student.ok(&format!("DELETE {WORKSPACE}?name=海报"), Value::Null).await;
    assert_eq!(column(&teacher.get(works).await, "assetId"), json!([]));
    assert_eq!(teacher.send(&format!("GET {works}/w/{id}"), Value::Null).await.0, 404);
}
