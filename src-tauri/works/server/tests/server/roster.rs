use calamine::{Data, Reader, Xlsx};
use serde_json::{Value, json};

use crate::school::{Person, column};
use crate::support::Storage;

on_both_databases!(each_row_stands_alone_and_importing_twice_creates_once);

fn outcomes(roster: &Value) -> Vec<String> {
    let shown = |checked: &Value| {
        checked["outcome"]
            .get("message")
            .unwrap_or(&checked["outcome"]["state"])
            .as_str()
            .unwrap()
            .chars()
            .take(13)
            .collect()
    };
    roster["rows"].as_array().unwrap().iter().map(shown).collect()
}

async fn each_row_stands_alone_and_importing_twice_creates_once(storage: Storage) {
    let owner = Person::administrator(&storage).await;
    let file = "名单\r\n学号,姓名,班级,手机,身份,备注\r\n007,李四,一班,13800000000\r\n007,王五\r\n008,赵六,,138\r\n009,孙七,,1.38E+10\r\n\
                010,周八,,13800000000\r\n011\r\n张三,另一个人\r\n012,吴九,,,校长\r\nt1,王老师,一班、二班,,教师\r\n";
    let preview =
        owner.request("POST /api/admin/roster/preview").body(encoding_rs::GBK.encode(file).0.into_owned());
    let preview: Value = preview.send().await.unwrap().json().await.unwrap();
    let mut expected = [
        "ready",
        "用户名和第 3 行重复了。",
        "手机号应是 11 位的中国",
        "手机号被表格软件改成了“1",
        "手机号和第 3 行重复了。",
        "缺少姓名。请补上；如果这一",
        "这个用户名已经是另一个人的",
        "身份只能是“学生”或“教师",
        "ready",
    ];
    assert_eq!(
        (outcomes(&preview), &preview["notes"]),
        (expected.map(String::from).to_vec(), &json!(["没有用到这些列：备注。"]))
    );
    assert_eq!(column(&owner.get("/api/admin/people").await, "username"), json!(["张三"]));

    let import = json!({ "rows": column(&preview["rows"], "row") });
    let first = owner.ok("POST /api/admin/roster", import.clone()).await;
    (expected[0], expected[8]) = ("exists", "exists");
    assert_eq!(outcomes(&owner.ok("POST /api/admin/roster", import).await), expected);
    let people = owner.get("/api/admin/people").await;
    assert_eq!(
        (column(&people, "department"), column(&people, "teaches")),
        (json!(["一班", "", ""]), json!([[], ["一班", "二班"], []]))
    );
    let student = Person::sign_in(
        &owner.origin,
        "007",
        first["rows"][0]["outcome"]["account"]["password"].as_str().unwrap(),
    )
    .await;
    assert_eq!(student.client().me().await.unwrap().profile.details.name, "李四");
}

#[tokio::test]
async fn exported_cells_stay_text() {
    let storage = Storage::sqlite();
    let cells = ["7-3", "=HYPERLINK(\"a\")", "007", "1e5"];
    let accounts =
        json!([{ "department": cells[0], "name": cells[1], "username": cells[2], "password": cells[3] }]);
    let export =
        Person::administrator(&storage).await.request("POST /api/admin/passwords/export").json(&accounts);
    let mut book =
        Xlsx::new(std::io::Cursor::new(export.send().await.unwrap().bytes().await.unwrap())).unwrap();
    assert_eq!(
        book.worksheet_range("初始密码").unwrap().rows().nth(1).unwrap(),
        cells.map(|cell| Data::String(cell.into()))
    );
    assert!(book.worksheet_formula("初始密码").unwrap().is_empty());
}
