//! Learning: what an upload becomes, what shows, and how an archive leaves the server.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::canvas::png;
use crate::school::{Person, column, merged};
use crate::support::{Storage, http};

on_both_stores!(an_upload_is_published_and_downloaded_by_ticket);
on_both_databases!(order_search_and_pages_agree, a_new_archive_keeps_what_the_curator_wrote);

const SHOWN: &str = "/api/learning/projects";
const CURATED: &str = "/api/admin/learning/projects";

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in files {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

async fn upload(curator: &Person, id: &str, zip: Vec<u8>) -> (u16, Value) {
    let reply = curator
        .request(&format!("PUT {CURATED}/{id}/archive?name=我的作品.zip"))
        .body(zip)
        .send()
        .await
        .unwrap();
    (reply.status().as_u16(), reply.json().await.unwrap())
}

async fn release(curator: &Person, id: &str, publish: bool) -> u16 {
    curator.send(&format!("POST {CURATED}/{id}/release"), json!({ "publish": publish })).await.0
}

/// With a cover.
pub async fn publish(curator: &Person, id: &str, title: &str) -> Value {
    let readme = format!("# {title}\n\n简介");
    let record =
        upload(curator, id, zip(&[("README.md", readme.as_bytes()), ("cover.png", &png(8, 8))])).await.1;
    assert_eq!(release(curator, id, true).await, 200);
    record
}

/// So that no starter project is in the way.
pub async fn empty_the_catalog(curator: &Person) {
    for id in column(&curator.get(CURATED).await, "id").as_array().unwrap() {
        curator.ok(&format!("DELETE {CURATED}/{}", id.as_str().unwrap()), Value::Null).await;
    }
}

async fn an_upload_is_published_and_downloaded_by_ticket(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let (teacher, pupil) =
        (owner.add("王老师", json!({ "role": "teacher" })).await, owner.add("小明", json!({})).await);
    let readme = "# 贪吃蛇\r\n\r\n一个小游戏。\r\n\r\n![](图/%E8%9B%87.PNG) ![](https://a.example/b.svg) ![](http://a.example/c.png)";
    // More than one part in S3.
    let (picture, filler) = (png(8, 8), crate::saved_projects::zip(3, 6 << 20));
    let archive = zip(&[
        ("蛇/readme.MD", &encoding_rs::GBK.encode(readme).0),
        ("蛇/图/蛇.png", &picture),
        ("蛇/big", &filler),
    ]);
    let sha256 = hex::encode(Sha256::digest(&archive));
    let (_, draft) = upload(&teacher, "l", archive.clone()).await;
    assert_eq!([&draft["title"], &draft["summary"], &draft["status"]], ["贪吃蛇", "一个小游戏。", "draft"]);
    assert_eq!(draft["archive"], json!({ "bytes": archive.len(), "sha256": sha256, "files": 3 }));
    assert!(
        matches!(&draft["warnings"].as_array().unwrap()[..], [only] if only.as_str().unwrap().contains("http://a.example/c.png"))
    );
    assert_eq!(pupil.send(&format!("GET {SHOWN}/l"), Value::Null).await.0, 404);

    release(&teacher, "l", true).await;
    let lesson = pupil.client().lesson("l").await.unwrap();
    assert_eq!(lesson.readme.images, ["https://a.example/b.svg"]);
    let [media] = &lesson.readme.media[..] else { panic!("{lesson:?}") };
    assert_eq!([&media.source, &media.mime], ["图/蛇.PNG", "image/png"]);
    assert_eq!(pupil.client().lesson_picture("l", &media.picture_id).await.unwrap(), picture);
    assert!(
        pupil
            .client()
            .lesson_picture("l", &lesson.card.cover_id.unwrap())
            .await
            .unwrap()
            .starts_with(b"\xff\xd8")
    );

    let reply = pupil.request(&format!("GET {SHOWN}/l/archive")).send().await.unwrap();
    let address = reply.url().to_string();
    assert!(address.starts_with(&format!("{}/api/learning/downloads/l/{sha256}?ticket=", owner.origin)));
    assert!(reply.bytes().await.unwrap() == archive);
    let rest = http().get(&address).header("range", "bytes=5000000-").send().await.unwrap();
    assert!(rest.status() == 206 && rest.bytes().await.unwrap() == archive[5_000_000..]);

    let status = async |address: &str| http().get(address).send().await.unwrap().status().as_u16();
    upload(&teacher, "m", archive).await;
    release(&teacher, "m", true).await;
    assert_eq!(status(&address.replace("/l/", "/m/")).await, 401);
    let ticket = Person { token: address.rsplit('=').next().unwrap().into(), ..pupil.clone() };
    assert_eq!(ticket.send("GET /api/gateway/v1/models", Value::Null).await.0, 401);
    release(&teacher, "l", false).await;
    assert_eq!(status(&address).await, 404);
    storage.pass_minutes(5);
    assert_eq!(status(&address).await, 401);
}

async fn order_search_and_pages_agree(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    empty_the_catalog(&owner).await;
    for number in (1..=14).rev() {
        let record = publish(&owner, &number.to_string(), &format!("项目{number}")).await;
        let change = match number {
            2 => json!({ "title": "LED 彩灯", "level": "advanced", "tags": ["硬件", " 硬件 ", "", "灯"] }),
            _ => json!({ "tags": if number % 2 == 0 { ["硬件"] } else { ["游戏"] } }),
        };
        owner
            .ok(
                &format!("PUT {CURATED}/{number}"),
                merged(merged(record, json!({ "readme": "正文" })), change),
            )
            .await;
    }
    let found = async |query: &str| column(&owner.get(&format!("{SHOWN}?{query}")).await, "id");
    for query in ["query=彩灯", "query=ｌｅｄ　硬件", "level=advanced", "tag=灯"] {
        assert_eq!(found(query).await, json!(["2"]), "{query}");
    }
    let filtered = owner.get(&format!("{SHOWN}?query=项目1&tag=硬件")).await;
    assert_eq!(filtered["tags"], json!([{ "name": "游戏", "count": 3 }, { "name": "硬件", "count": 3 }]));
    assert_eq!((column(&filtered, "id"), &filtered["total"]), (json!(["10", "12", "14"]), &json!(3)));

    for (id, before) in [("1", Value::Null), ("13", json!("2")), ("2", json!("4")), ("5", json!("5"))] {
        owner.ok(&format!("POST {CURATED}/{id}/move"), json!({ "before": before })).await;
    }
    let first = owner.get(SHOWN).await;
    assert_eq!(column(&first, "id"), json!(["13", "3", "2", "4", "5", "6", "7", "8", "9", "10", "11", "12"]));
    // One that is published meanwhile shifts no page.
    publish(&owner, "new", "新的").await;
    assert_eq!(found(&format!("cursor={}", first["next"].as_str().unwrap())).await, json!(["14", "1"]));
}

async fn a_new_archive_keeps_what_the_curator_wrote(storage: Storage) {
    storage.configure("[limits]\nlearning_upload_mb = 1");
    let owner = Person::administrator(&storage).await;
    empty_the_catalog(&owner).await;
    let bare = upload(&owner, "l", zip(&[("a.py", b"")])).await.1;
    assert_eq!((&bare["title"], &bare["missing"]), (&json!("我的作品"), &json!(["简介", "项目说明"])));
    assert_eq!(release(&owner, "l", true).await, 400);
    let change = async |readme, revision| {
        owner
            .send(
                &format!("PUT {CURATED}/l"),
                json!({ "title": "标题", "summary": "简介", "readme": readme, "revision": revision }),
            )
            .await
            .0
    };
    assert_eq!(
        [change("我写的", 1).await, change("我写的", 1).await, change("别人写的", 1).await],
        [200, 200, 409]
    );
    assert_eq!([release(&owner, "l", true).await, change("", 2).await], [200, 400]);

    let whole = zip(&[("README.md", "# 新的".as_bytes()), ("cover.png", &png(8, 8))]);
    let too_large = zip(&[("a", &vec![0; 1 << 20])]);
    for (refused, status) in [
        (b"<html>".to_vec(), 400),
        (whole[..whole.len() - 30].to_vec(), 400),
        (zip(&[("../a", b"")]), 400),
        (too_large, 413),
    ] {
        assert_eq!(upload(&owner, "l", refused).await.0, status);
    }
    let replaced = upload(&owner, "l", whole).await.1;
    assert_eq!(
        [
            &replaced["title"],
            &replaced["readme"]["markdown"],
            &replaced["offeredReadme"],
            &replaced["status"]
        ],
        ["标题", "我写的", "# 新的", "published"]
    );
    let stale = format!("GET {SHOWN}/l/archive?sha256={}", bare["archive"]["sha256"].as_str().unwrap());
    assert_eq!(owner.send(&stale, Value::Null).await.0, 409);

    let files = || storage.data_dir().join("files/learning").read_dir().unwrap().count();
    assert_eq!(files(), 1);
    owner.ok(&format!("DELETE {CURATED}/l"), Value::Null).await;
    assert_eq!((files(), owner.get(CURATED).await), (0, json!([])));
}

#[tokio::test]
async fn a_new_server_has_four_projects_with_covers_that_code_can_import() {
    let storage = Storage::sqlite();
    let owner = Person::administrator(&storage).await;
    let (first, second) = tokio::join!(owner.get(SHOWN), owner.get(SHOWN));
    assert_eq!((&first, &first["total"]), (&second, &json!(4)));
    for id in column(&first, "id").as_array().unwrap() {
        let record = owner.get(&format!("{CURATED}/{}", id.as_str().unwrap())).await;
        assert!(
            record["coverId"].is_string() && record["readme"]["markdown"].as_str().unwrap().contains("模型"),
            "{id}"
        );
        assert_eq!([&record["missing"], &record["warnings"]], [&json!([]); 2]);
    }
}
