use std::fs;

use serde_json::{Value, json};

use super::store::Change;
use super::*;
use crate::project::scratch_project;

fn id(text: &str) -> Id {
    text.to_owned().try_into().unwrap()
}

fn tracker(folder: &ProjectFolder, turn: &str) -> Tracker {
    Tracker::new(folder.clone(), Arc::default(), id("c"), id(turn), String::new())
}

/// Each file is written, or deleted where its content is `None`.
fn put(folder: &ProjectFolder, files: &[(&str, Option<&[u8]>)]) {
    for (path, bytes) in files {
        let path = folder.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
    }
}

fn command(tracker: &mut Tracker, files: &[(&str, Option<&[u8]>)]) {
    tracker.before_command();
    put(&tracker.folder, files);
    tracker.catch_up();
}

fn outline(folder: &ProjectFolder) -> Vec<String> {
    let turns = serde_json::to_value(store::turns(folder, &id("c")).unwrap()).unwrap();
    let line = |file: &Value| {
        format!("{} {} +{} -{}", file["kind"], file["path"], file["added"], file["removed"]).replace('"', "")
    };
    turns[0]["files"].as_array().into_iter().flatten().map(line).collect()
}

fn check(before: &[(&str, Option<&[u8]>)], changed: &[(&str, Option<&[u8]>)], expected: &[&str]) {
    let (_guard, folder) = scratch_project();
    put(&folder, before);
    command(&mut tracker(&folder, "t"), changed);
    assert_eq!(outline(&folder), expected);
}

#[test]
fn a_command_is_judged_by_what_it_left() {
    check(&[("a", Some(b"1\n2\n"))], &[("a", Some(b"1\n3\n"))], &["modified a +1 -1"]);
    check(&[("a", Some(b"1\n"))], &[("a", Some(b"1\n"))], &[]);
    check(
        &[("a", Some(b"1\n2\n"))],
        &[("a", None), ("源码/b", Some(b"1\n"))],
        &["deleted a +0 -2", "added 源码/b +1 -0"],
    );
    check(&[], &[("node_modules/a", Some(b"1")), (".git/index", Some(b"1"))], &[]);
    check(
        &[("out/a", Some(b"1"))],
        &[(".gitignore", Some(b"out\n")), ("out/b", Some(b"1"))],
        &["added .gitignore +1 -0"],
    );
    check(&[("a.png", Some(b"\0"))], &[("a.png", Some(b"\0\0"))], &["modified a.png +0 -0"]);
}

#[test]
fn a_turn_runs_from_the_first_touch_and_leaves_out_the_users_own_edits() {
    let (_guard, folder) = scratch_project();
    let sketch = b"// \xb5\xc6\r\n1\r\n";
    put(&folder, &[("a.ino", Some(sketch)), ("undone", Some(b"1"))]);
    let mut tracker = tracker(&folder, "t");
    let file = Location::resolve(folder.root(), "a.ino").unwrap();
    tracker.around_write(&file, || put(&folder, &[("a.ino", Some(b"// \xb5\xc6\r\n2\r\n"))]));
    command(&mut tracker, &[("undone", Some(b"2")), ("scratch", Some(b"1"))]);
    put(&folder, &[("mine", Some(b"1"))]);
    command(
        &mut tracker,
        &[("undone", Some(b"1")), ("scratch", None), ("a.ino", Some(b"// \xb5\xc6\r\n3\r\n"))],
    );

    assert_eq!(outline(&folder), ["modified a.ino +1 -1"]);
    let change = Change::find(&folder, &tracker.conversation, &id("t"), "a.ino").unwrap();
    assert_eq!(change.earlier().unwrap(), sketch);
    let lines = json!([{ "kind": "same", "text": "// 灯" }, { "kind": "removed", "text": "1" }, { "kind": "added", "text": "3" }]);
    assert_eq!(
        serde_json::to_value(change.diff().unwrap()).unwrap(),
        json!({ "kind": "text", "hunks": [{ "oldStart": 1, "newStart": 1, "lines": lines }], "truncated": false })
    );
}

#[test]
fn a_huge_file_is_listed_but_not_kept() {
    let (_guard, folder) = scratch_project();
    put(&folder, &[("film", Some(&vec![b'a'; 5 << 20]))]);
    command(&mut tracker(&folder, "t"), &[("film", None)]);
    assert_eq!(outline(&folder), ["deleted film +0 -0"]);
    let conversation = id("c");
    let change = Change::find(&folder, &conversation, &id("t"), "film").unwrap();
    assert_eq!((change.diff().unwrap(), change.earlier().is_ok()), (FileDiff::TooLarge, false));
}

#[test]
fn old_turns_are_forgotten_with_their_contents() {
    let (_guard, folder) = scratch_project();
    for turn in (0..23).map(|turn| turn.to_string()) {
        command(&mut tracker(&folder, &turn), &[("a", Some(turn.as_bytes()))]);
    }
    assert_eq!(store::turns(&folder, &id("c")).unwrap().len(), 20);
    assert_eq!(Change::find(&folder, &id("c"), &id("3"), "a").unwrap().earlier().unwrap(), b"2");
    assert_eq!(folder.data_path("changes/c").unwrap().read_dir().unwrap().count(), 21 + 1);
}

#[test]
fn a_turn_that_begins_from_an_earlier_turns_scan_misses_nothing() {
    let (_guard, folder) = scratch_project();
    let files = ["改/a", "删/a", "增/深/a", "挪/深/a", "不变/a", "规则/里/a.log"];
    put(&folder, &files.map(|path| (path, Some(&b"1\n"[..]))));
    put(&folder, &[("规则/.gitignore", Some(b".gitignore\n*.log\n"))]);
    // Whatever is younger is read again, whatever its stamp says.
    std::thread::sleep(scan::CLOCK_STEP + std::time::Duration::from_millis(50));
    let mut first = tracker(&folder, "first");
    command(&mut first, &[]);

    // The user's edit keeps the file's size and its time of modification, as `cp -p` can.
    let edited = folder.root().join("改/a");
    let modified = edited.metadata().unwrap().modified().unwrap();
    put(&folder, &[("改/a", Some(b"2\n")), ("规则/.gitignore", Some(b".gitignore\n"))]);
    if cfg!(unix) {
        fs::File::options().write(true).open(&edited).unwrap().set_modified(modified).unwrap();
    }
    let mut second = Tracker { scanner: first.scanner.clone(), ..tracker(&folder, "second") };
    let running = second.before_command();
    fs::rename(folder.root().join("挪"), folder.root().join("到")).unwrap();
    drop(running);
    let text = Some(&b"3\n"[..]);
    command(&mut second, &[("改/a", text), ("删/a", None), ("增/深/b", text), ("规则/里/a.log", text)]);

    let expected = [
        "deleted 删/a +0 -1",
        "added 到/深/a +1 -0",
        "added 增/深/b +1 -0",
        "deleted 挪/深/a +0 -1",
        "modified 改/a +1 -1",
        "modified 规则/里/a.log +1 -1",
    ];
    assert_eq!(outline(&folder), expected);
    let earlier = |path| Change::find(&folder, &id("c"), &id("second"), path).unwrap().earlier().unwrap();
    assert_eq!([earlier("改/a"), earlier("删/a")], [b"2\n", b"1\n"]);
}

#[test]
fn the_memory_cap_falls_on_the_largest_files() {
    let check = |sizes: &[u64], expected| assert_eq!(scan::first_size_not_kept(sizes.into(), 10), expected);
    check(&[], u64::MAX);
    check(&[6, 4], u64::MAX);
    check(&[9, 2, 7], 9);
    check(&[4, 1, 4, 4], 4);
    check(&[u64::MAX - 1, 1], u64::MAX - 1);
}
