//! `works-square backup` beside a running server, and `restore`.

use std::path::Path;

use serde_json::{Value, json};

use crate::program::works_square;
use crate::saved_projects::{download, zip};
use crate::school::Person;
use crate::support::{PASSWORD, Storage};

on_both_stores!(a_running_server_is_restored_whole);

async fn run(storage: &Storage, command: &str, file: &Path) -> (bool, String) {
    let output = works_square(storage, &[command, file.to_str().unwrap()]).output().await.unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.success(), said.lines().next().unwrap_or_default().into())
}

async fn everything(owner: &Person) -> Vec<Value> {
    let mut seen = vec![
        json!(owner.client().avatar().await.unwrap()),
        json!(owner.client().exhibit_picture("e", false).await.unwrap()),
    ];
    for path in [
        "server",
        "auth/me",
        "usage",
        "observations",
        "saved-projects",
        "museum/prompts",
        "learning/projects",
        "robot",
        "robot/agents/a/days",
        "admin/audit",
        "admin/services",
        "admin/people",
        "admin/departments",
        "admin/tenants",
    ] {
        seen.push(owner.get(&format!("/api/{path}")).await);
    }
    seen
}

/// From `storage` to SQLite and a folder, and then from there to a new one of `storage`'s kind.
async fn a_running_server_is_restored_whole(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let vendor = owner.add_vendor().await;
    owner.add("王老师", json!({ "role": "teacher", "teaches": ["一班"], "allowance": 3 })).await;
    owner.client().set_avatar(b"RIFF\0\xff\0\0WEBP".into()).await.unwrap();
    owner.ok("PUT /api/profile", json!({ "observations": [{ "conversationId": "c", "projectName": "007", "title": "", "messages": [] }] })).await;
    let project = owner.client().save_project("贪吃蛇", "", zip(7, 3 << 20).into()).await.unwrap();
    crate::museum::publish(&owner, "e", json!({}), Some(crate::canvas::png(8, 8))).await;
    let asked = owner.chat(json!({}));
    vendor.next().await.finish(0, 1500);
    asked.await.unwrap().text().await.unwrap();
    crate::robot::set_up(&owner, "小智").await;
    crate::robot::talk(&owner, &vendor, "t", "你好", "你好呀。").await;
    crate::learning::empty_the_catalog(&owner).await;
    crate::learning::publish(&owner, "l", "贪吃蛇").await;
    let before = everything(&owner).await;

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("备份 1.zip");
    let same_kind =
        if storage.database_url.is_some() { Storage::postgres().await.with_s3() } else { Storage::sqlite() };
    let targets = [Storage::sqlite(), same_kind];
    for (from, to) in [&storage, &targets[0]].into_iter().zip(&targets) {
        assert_eq!(run(from, "backup", &file).await, (true, "已备份 2 个账号和 5 个文件。".into()));
        // The tests share one bucket, where the file would else still be.
        Person::sign_in(&from.start().await.1, "张三", PASSWORD)
            .await
            .client()
            .delete_project(&project.id)
            .await
            .unwrap();
        assert!(run(to, "restore", &file).await.0);
        std::fs::copy(from.data_dir().join("master.key"), to.data_dir().join("master.key")).unwrap();
        let restored = Person::sign_in(&to.start().await.1, "张三", PASSWORD).await;
        assert_eq!(everything(&restored).await, before);
        assert!(download(&restored, &project.id).await == zip(7, 3 << 20));
    }
    assert_eq!(
        run(&storage, "restore", &file).await,
        (false, "这里已经有账号了，恢复不会覆盖它们。请换一个空的数据文件夹或数据库。".into())
    );
}

#[tokio::test]
async fn a_damaged_backup_restores_nothing_and_a_wrong_folder_is_not_backed_up() {
    let (storage, empty, folder) = (Storage::sqlite(), Storage::sqlite(), tempfile::tempdir().unwrap());
    let file = folder.path().join("backup.zip");
    assert!(!run(&empty, "backup", &file).await.0 && !file.exists());

    Person::administrator(&storage)
        .await
        .client()
        .save_project("a", "", zip(0, 100_000).into())
        .await
        .unwrap();
    run(&storage, "backup", &file).await;
    let whole = std::fs::read(&file).unwrap();
    let mut damaged = whole.clone();
    damaged[50_000] ^= 1;
    std::fs::write(&file, damaged).unwrap();
    assert!(run(&empty, "restore", &file).await.1.contains("已经损坏"));
    std::fs::write(&file, whole).unwrap();
    assert!(run(&empty, "restore", &file).await.0);
}

#[tokio::test]
async fn one_lost_file_is_reported_and_the_rest_is_backed_up() {
    let (storage, empty, folder) = (Storage::sqlite(), Storage::sqlite(), tempfile::tempdir().unwrap());
    let (owner, file) = (Person::administrator(&storage).await, folder.path().join("backup.zip"));
    for name in ["a", "b"] {
        owner.client().save_project(name, "", zip(0, 100).into()).await.unwrap();
    }
    let stored = storage.data_dir().join("files/projects").join(&owner.id);
    let lose_one =
        || std::fs::remove_file(stored.read_dir().unwrap().next().unwrap().unwrap().path()).unwrap();
    lose_one();
    assert_eq!(run(&storage, "backup", &file).await, (true, "已备份 1 个账号和 1 个文件。".into()));
    assert_eq!(run(&empty, "restore", &file).await, (true, "已恢复 1 个账号和 1 个文件。".into()));
    lose_one();
    assert!(!run(&storage, "backup", &file).await.0);
}
