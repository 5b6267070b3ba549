use futures::future::join_all;
use serde_json::{Value, json};
use works_wire::ProblemCode::{Conflict, InvalidInput, OverQuota};

use crate::school::Person;
use crate::support::{Storage, refusal};

on_both_stores!(
    a_project_comes_back_whole_and_is_never_replaced_unseen,
    the_quota_holds_and_nothing_refused_is_kept
);

/// More than one part on S3, if `length` is over 5 MiB.
pub fn zip(fill: u8, length: usize) -> Vec<u8> {
    b"PK".iter().copied().chain((2..length).map(|index| fill.wrapping_add((index % 251) as u8))).collect()
}

pub async fn download(person: &Person, id: &str) -> Vec<u8> {
    person.client().download_project(id).await.unwrap().bytes().await.unwrap().into()
}

async fn a_project_comes_back_whole_and_is_never_replaced_unseen(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let teacher = owner.add("王老师", json!({ "role": "teacher", "teaches": ["一班"] })).await;
    let student = owner.add("小明", json!({ "department": "一班" })).await;
    let (client, name, large) = (student.client(), "我的 项目(1)&a=/..", zip(0, 6 << 20));
    let first = client.save_project(name, "", large.clone().into()).await.unwrap();
    assert!(download(&student, &first.id).await == large && download(&teacher, &first.id).await == large);
    assert_eq!(
        refusal(teacher.client().delete_project(&first.id).await),
        Some(works_wire::ProblemCode::NotFound)
    );

    let racing =
        join_all((1..=3).map(|fill| client.save_project(name, &first.sha256, zip(fill, 100).into()))).await;
    let winner = racing.iter().position(Result::is_ok).unwrap() as u8 + 1;
    assert_eq!(racing.into_iter().filter_map(refusal).collect::<Vec<_>>(), [Conflict; 2]);
    // Its reply may have been lost.
    let repeated = client.save_project(name, &first.sha256, zip(winner, 100).into()).await.unwrap();
    assert_eq!(
        (client.locker().await.unwrap().projects, download(&student, &first.id).await),
        (vec![repeated], zip(winner, 100))
    );
    assert_eq!(storage.files_of(&student.id).await, 1);

    owner.ok(&format!("DELETE /api/admin/people/{}", student.id), Value::Null).await;
    assert_eq!(storage.files_of(&student.id).await, 0);
}

async fn the_quota_holds_and_nothing_refused_is_kept(storage: Storage) {
    storage.configure("[limits]\nproject_quota_mb = 1");
    let owner = Person::administrator(&storage).await;
    let client = owner.client();
    let kept = client.save_project("大的", "", zip(0, (1 << 20) - 1000).into()).await.unwrap();
    let racing =
        join_all(["甲", "乙", "丙"].map(|name| client.save_project(name, "", zip(0, 600).into()))).await;
    assert_eq!(racing.into_iter().filter_map(refusal).collect::<Vec<_>>(), [OverQuota; 2]);
    assert_eq!(refusal(client.save_project("丁", "", "not a zip".into()).await), Some(InvalidInput));
    // The one that it replaces does not count.
    client.save_project("大的", &kept.sha256, zip(1, (1 << 20) - 600).into()).await.unwrap();
    assert_eq!((client.locker().await.unwrap().used, storage.files_of(&owner.id).await), (1 << 20, 2));

    client.delete_project(&kept.id).await.unwrap();
    assert_eq!((client.locker().await.unwrap().used, storage.files_of(&owner.id).await), (600, 1));
}
