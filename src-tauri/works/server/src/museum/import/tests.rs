use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::entries;
use super::folder::Folder;

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

/// Each entry as `title|prompt|author|picture`, and then the place of each problem.
#[track_caller]
fn check(name: &str, bytes: impl Into<Vec<u8>>, expected: &[&str]) {
    let folder = Folder::open(name.into(), bytes.into().into()).unwrap();
    let (entries, problems) = entries::find(&folder).unwrap();
    let path = |index| folder.files.iter().find(|file| Some(file.0) == index).map_or("", |file| &file.1);
    let found = entries.iter().map(|entry| {
        [&entry.fields.title, entry.fields.prompt.trim(), &entry.fields.author, path(entry.picture)].join("|")
    });
    assert_eq!(found.chain(problems.into_iter().map(|problem| problem.place)).collect::<Vec<_>>(), expected);
}

#[test]
fn a_table_is_read_as_people_save_it() {
    check(
        "a.csv",
        gbk("美术组提示词\r\n标题,提示词（必填）,作者\r\n猫,\"窗台,\r\n午后\",王\r\n,,\r\n"),
        &["猫|窗台,\n午后|王|"],
    );
    check("a.CSV", "\u{feff}Prompt;Author\n一只猫，在窗台;王", &["一只猫|一只猫，在窗台|王|"]);
    check("a.txt", "标题\t提示词\n猫\t窗台", &["猫|窗台||"]);
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write_row_matrix(0, 0, [["标题", "提示词"], ["猫", "窗台"]]).unwrap();
    check("a.xlsx", book.save_to_buffer().unwrap(), &["猫|窗台||"]);
}

#[test]
fn json_is_a_list_or_one_prompt() {
    check("a.json", r#"[{"title": 2026, "prompt": "窗台"}, "一只狗"]"#, &["2026|窗台||", "一只狗|一只狗||"]);
    check("a.json", "\u{feff}{\"提示词\": \"猫\", \"tags\": [\"a\"]}", &["猫|猫||"]);
    check("a.json", r#"{"prompts": [{"prompt": "猫"}]}"#, &["猫|猫||"]);
}

#[test]
fn a_folder_pairs_prompts_with_pictures_and_names_what_is_left() {
    let table = "提示词,图片\n狗,图\\狗.JPG\n鸟,C:\\桌面\\鸟.png\n鱼,鱼\n虫,虫.png".as_bytes();
    let files: [(&str, &[u8]); 11] = [
        ("课/猫.txt", &gbk("窗台")),
        ("课/猫.PNG", b""),
        ("课/表.csv", table),
        ("课/图/狗.jpg", b""),
        ("课/图/鸟.png", b""),
        ("课/图/鱼.webp", b""),
        ("课/孤.png", b""),
        ("课/坏.json", b"{"),
        ("课/README.txt", b"about"),
        ("课/~$表.xlsx", b""),
        ("__MACOSX/课/._猫.txt", b""),
    ];
    let entries =
        ["猫|窗台||课/猫.PNG", "狗|狗||课/图/狗.jpg", "鸟|鸟||课/图/鸟.png", "鱼|鱼||课/图/鱼.webp"];
    check(
        "a.zip",
        zipped(&files),
        &[&entries[..], &["课/坏.json", "课/表.csv 第 5 行", "课/孤.png"]].concat(),
    );
}

#[test]
fn names_from_windows_are_in_gbk() {
    let mut bytes = zipped(&[("QQ.txt", b"cat")]);
    while let Some(at) = bytes.windows(6).position(|name| name == b"QQ.txt") {
        bytes[at..at + 2].copy_from_slice(&gbk("猫"));
    }
    // The system that made it: 0 is Windows.
    let directory = bytes.windows(4).position(|signature| signature == b"PK\x01\x02").unwrap();
    bytes[directory + 5] = 0;
    check("a.zip", bytes, &["猫|cat||"]);
}

#[test]
fn a_prompt_keeps_its_commas_and_is_not_mistaken_for_a_remark() {
    check("a.csv", "提示词\na cat, on a sill", &["a cat|a cat, on a sill||"]);
    check(
        "a.csv",
        "标题，提示词\n猫，一只猫，在窗台\n狗，\"一只狗，在门口\"",
        &["猫|一只猫，在窗台||", "狗|一只狗，在门口||"],
    );
    check("a.csv", "提示词,作者\na cat, on a sill,王", &["a.csv 第 2 行"]);
    check("a.csv", "标题,描述,提示词,图片\n狗,适合三年级,柴犬,无", &["狗|柴犬||"]);
    check("a.csv", "标题,提示词\n甲,夏天\n乙,\"春天\n丙,秋天", &["甲|夏天||", "a.csv 第 3 行"]);
    check("猫.txt.txt", "提示词（中文）：猫，风格\n二", &["猫|提示词（中文）：猫，风格\n二||"]);
    check("a.json", r#"{"prompt": "，猫", "author": ["王", "李"]}"#, &["猫|，猫|王、李|"]);
    check("a.txt", "提示词\n一\n二", &["一|一||", "二|二||"]);
    check(
        "a.json",
        r#"{"tags": ["水彩"], "prompts": [{"name": "n", "title": "猫", "prompt": "真"}]}"#,
        &["猫|真||"],
    );
}

#[test]
fn a_row_never_gets_the_picture_of_another_table() {
    let table = "提示词,图片\n猫,1".as_bytes();
    let files: [(&str, &[u8]); 4] =
        [("1/t.csv", table), ("2/t.csv", table), ("2/1.png", b""), ("授权说明.txt", b"phone")];
    check("a.zip", zipped(&files), &["猫|猫||2/1.png", "1/t.csv 第 2 行"]);
}
