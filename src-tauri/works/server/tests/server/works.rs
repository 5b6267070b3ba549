//! Publishing: submitting, reviewing, and what a link shows.

use std::io::{Cursor, Write};

use makelore_site::archive::measure;
use serde_json::{Value, json};
use works_wire::ProblemCode::{self, Conflict, Forbidden, InvalidInput, OverQuota};
use works_wire::works::{
    ArchiveListing, ListedFile, NewWork, Submission, VersionStatus, Work, WorkKind, WorkManifest,
};

use crate::school::{Person, column};
use crate::support::{Storage, http, refusal};

on_both_stores!(a_work_is_shown_only_as_its_reviewers_allow);
on_both_databases!(a_version_is_verified_and_made_once);

fn packed(files: &[(&str, &str)]) -> (Vec<u8>, ArchiveListing) {
    let (mut zip, mut listed) = (zip::ZipWriter::new(Cursor::new(Vec::new())), Vec::new());
    for (path, text) in files {
        let options = zip::write::SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        zip.start_file(*path, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
        let (bytes, sha256) = measure(text.as_bytes()).unwrap();
        listed.push(ListedFile { path: path.to_string(), bytes, sha256 });
    }
    let archive = zip.finish().unwrap().into_inner();
    let (bytes, sha256) = measure(&archive[..]).unwrap();
    (archive, ArchiveListing { sha256, bytes, files: listed })
}

fn details(operation: &str, title: &str) -> NewWork {
    NewWork {
        operation_id: operation.into(),
        key: "k".into(),
        kind: WorkKind::Game,
        title: title.into(),
        summary: "简介".into(),
    }
}

pub async fn create(author: &Person, title: &str) -> Work {
    author.client().create_work(&details("o", title), crate::canvas::png(8, 8)).await.unwrap()
}

pub async fn submit(
    author: &Person,
    work: &Work,
    operation: &str,
    number: u32,
    text: &str,
) -> Result<Work, ProblemCode> {
    send(author, work, operation, number, &[("index.html", text), ("图/a.js", "0123456789")], |_| {}).await
}

async fn send(
    author: &Person,
    work: &Work,
    operation: &str,
    number: u32,
    files: &[(&str, &str)],
    tamper: fn(&mut Vec<u8>),
) -> Result<Work, ProblemCode> {
    let ((source, listing), mut build) = (packed(files), packed(files).0);
    tamper(&mut build);
    let manifest = WorkManifest { format: 1, source: listing.clone(), build: listing };
    let submission = Submission { operation_id: operation.into(), number, manifest };
    match author.client().submit_version(&work.id, &submission, [source.into(), build.into()]).await {
        Ok(work) => Ok(work),
        failed => Err(refusal(failed).unwrap()),
    }
}

fn statuses(work: &Work) -> Vec<(u32, VersionStatus)> {
    work.versions.iter().map(|version| (version.number, version.status)).collect()
}

async fn a_version_is_verified_and_made_once(storage: Storage) {
    storage.configure("[limits]\nworks_quota_mb = 1");
    let author = Person::administrator(&storage).await;
    for cover in [Vec::new(), b"not a picture".into(), crate::canvas::png(8, 8)[..40].into()] {
        assert_eq!(
            refusal(author.client().create_work(&details("o", "蛇"), cover).await),
            Some(InvalidInput)
        );
    }
    assert_eq!(author.client().own_works("").await.unwrap(), []);
    let work = create(&author, "蛇").await;
    assert_eq!(create(&author, "蛇").await, work);
    assert_eq!(
        refusal(author.client().create_work(&details("p", "龙"), crate::canvas::png(8, 8)).await),
        Some(Conflict)
    );

    let page = [("index.html", "一")];
    assert_eq!(send(&author, &work, "a", 1, &page, |zip| zip[40] ^= 1).await, Err(InvalidInput));
    assert_eq!(send(&author, &work, "a", 1, &[page[0], ("../a", "")], |_| {}).await, Err(InvalidInput));
    let (first, again) =
        tokio::join!(submit(&author, &work, "a", 1, "一"), submit(&author, &work, "a", 1, "一"));
    assert_eq!(
        [&first, &again].map(|work| statuses(work.as_ref().unwrap())),
        [[(1, VersionStatus::Pending)]; 2]
    );
    assert_eq!(submit(&author, &work, "b", 2, "一").await, first);
    assert_eq!(submit(&author, &work, "c", 1, "二").await, Err(Conflict));
    let noise: String = (0..20_000).map(|index| measure(index.to_string().as_bytes()).unwrap().1).collect();
    assert_eq!(submit(&author, &work, "d", 2, &noise).await, Err(OverQuota));

    author.ok(&format!("POST /api/projects/{}/versions/1/review", work.id), json!({ "approve": true })).await;
    for number in 2..=12 {
        submit(&author, &work, &format!("n{number}"), number, &number.to_string()).await.unwrap();
    }
    let kept = statuses(&author.client().own_works("k").await.unwrap()[0]);
    assert_eq!(
        kept.iter().map(|(number, _)| *number).collect::<Vec<_>>(),
        [12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 1]
    );
    assert_eq!(kept[..2], [(12, VersionStatus::Pending), (11, VersionStatus::Superseded)]);

    // Two of these do not fit, so the second takes the room of the earlier versions.
    for number in [13, 14] {
        submit(&author, &work, &format!("n{number}"), number, &noise[number as usize..][..600_000])
            .await
            .unwrap();
    }
    let kept = statuses(&author.client().own_works("k").await.unwrap()[0]);
    assert_eq!(kept, [(14, VersionStatus::Pending), (1, VersionStatus::Approved)]);

    author.client().delete_work(&work.id).await.unwrap();
    assert_eq!(storage.data_dir().join("files/works").read_dir().unwrap().count(), 0);
}

async fn a_work_is_shown_only_as_its_reviewers_allow(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let author = owner.add("小明", json!({ "department": "一班" })).await;
    let teacher = owner.add("王老师", json!({ "role": "teacher", "teaches": ["一班"] })).await;
    let work = create(&author, "<b>蛇</b>").await;
    let (link, at) = (work.link.clone().unwrap(), format!("/api/projects/{}", work.id));
    let visit = async |url: &str| http().get(url).send().await.unwrap();
    let shown = async |path: &str| visit(&format!("{link}{path}")).await.status().as_u16();
    let judge = async |who: &Person, number: u32, verdict: Value| {
        who.send(&format!("POST {at}/versions/{number}/review"), verdict).await.0
    };
    let set_live = async |who: &Person, change: Value| who.send(&format!("PUT {at}/live"), change).await.0;

    submit(&author, &work, "a", 1, "第一版").await.unwrap();
    assert_eq!([shown("").await, shown("1/index.html").await], [404, 404]);
    assert_eq!(refusal(author.client().inspect_version(&work.id, 1).await), Some(Forbidden));
    assert_eq!(judge(&author, 1, json!({ "approve": true })).await, 403);
    assert_eq!(column(&teacher.get("/api/reviews?pending=true").await["items"], "id"), json!([work.id]));
    let preview = teacher.client().inspect_version(&work.id, 1).await.unwrap().preview_url.unwrap();
    assert_eq!(visit(&preview).await.status(), 200);
    assert_eq!(judge(&teacher, 1, json!({ "approve": false })).await, 400);
    assert_eq!(judge(&teacher, 1, json!({ "approve": true })).await, 200);
    assert_eq!(judge(&owner, 1, json!({ "approve": false, "reason": "晚了" })).await, 409);

    let wrapper = visit(link.trim_end_matches('/')).await.text().await.unwrap();
    assert!(wrapper.contains("&lt;b&gt;蛇") && !wrapper.contains("{{"), "{wrapper}");
    let script = http().get(format!("{link}1/图/a.js")).header("range", "bytes=2-4").send().await.unwrap();
    let policy = script.headers()["content-security-policy"].to_str().unwrap().to_owned();
    assert!(policy.starts_with("sandbox ") && !policy.contains("allow-same-origin"), "{policy}");
    assert!(policy.contains(&format!("default-src {link}1/ ")), "{policy}");
    assert_eq!((script.status().as_u16(), script.text().await.unwrap()), (206, "234".into()));
    assert_eq!([shown("../../api/server").await, shown("1/无.js").await], [404, 404]);

    send(&author, &work, "b", 2, &[("index.html", "第二版"), ("b.js", "")], |_| {}).await.unwrap();
    let review = teacher.get(&format!("{at}/versions/2")).await;
    assert_eq!(column(&review["files"], "change"), json!(["added", "modified", "removed"]));
    assert_eq!(review["buildFiles"], json!(["index.html", "b.js"]));
    let file = teacher.get(&format!("{at}/versions/2/source?path=index.html")).await;
    assert_eq!(file, json!({ "before": "第一版", "after": "第二版", "isText": true }));
    assert_eq!(set_live(&author, json!({ "version": 2, "expected": 1 })).await, 409);
    judge(&teacher, 2, json!({ "approve": true })).await;
    assert_eq!([shown("1/").await, shown("2/").await], [404, 200]);
    assert_eq!(set_live(&author, json!({ "version": null, "expected": 1 })).await, 409);
    assert_eq!(set_live(&author, json!({ "version": 1, "expected": 2 })).await, 200);
    assert_eq!([shown("1/").await, shown("2/").await], [200, 404]);

    assert_eq!(set_live(&author, json!({ "version": null, "expected": 1 })).await, 200);
    assert_eq!(
        set_live(&teacher, json!({ "version": null, "expected": 1, "reason": "有别人的照片" })).await,
        200
    );
    assert_eq!(shown("").await, 404);
    assert_eq!(set_live(&author, json!({ "version": 1, "expected": null })).await, 403);
    submit(&author, &work, "c", 3, "第三版").await.unwrap();
    judge(&teacher, 3, json!({ "approve": true })).await;
    assert_eq!(set_live(&author, json!({ "version": 1, "expected": 3 })).await, 409);

    submit(&author, &work, "d", 4, "第四版").await.unwrap();
    let before_verdict = teacher.client().inspect_version(&work.id, 4).await.unwrap().preview_url.unwrap();
    judge(&teacher, 4, json!({ "approve": true })).await;
    assert_eq!(visit(&before_verdict).await.status(), 404);
    assert_eq!(set_live(&owner, json!({ "version": 3, "expected": 4 })).await, 200);
    assert_eq!(author.get(&at).await["versions"][0]["reviewedBy"], "张三");
    assert_eq!(set_live(&author, json!({ "version": 4, "expected": 3 })).await, 409);

    let preview = teacher.client().inspect_version(&work.id, 4).await.unwrap().preview_url.unwrap();
    assert_eq!(visit(&preview).await.status(), 200);
    storage.pass_minutes(61);
    assert_eq!([visit(&preview).await.status().as_u16(), shown("").await], [404, 200]);
}
