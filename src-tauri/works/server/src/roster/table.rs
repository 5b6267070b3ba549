//! Finds the people in a roster as teachers really keep it. It blocks.

use works_wire::people::RosterRow;

use crate::sheets::{self, Sheet, header_key};
use crate::{Error, Result, text};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    Username,
    Phone,
    Grade,
    Class,
    Role,
}

/// Each column's headers, the best first.
const HEADERS: [(Column, &[&str]); 6] = [
    (Column::Name, &["姓名", "学生姓名", "教师姓名", "学员姓名", "名字", "学生", "name", "fullname"]),
    (
        Column::Username,
        &[
            "用户名",
            "账号",
            "帐号",
            "登录名",
            "登录账号",
            "username",
            "学号",
            "学生学号",
            "工号",
            "学籍号",
            "考号",
        ],
    ),
    (
        Column::Phone,
        &[
            "手机号",
            "手机号码",
            "手机",
            "联系电话",
            "电话",
            "电话号码",
            "联系方式",
            "phone",
            "mobile",
            "家长手机号",
            "家长手机",
            "家长电话",
            "家长联系电话",
        ],
    ),
    (Column::Grade, &["年级", "grade"]),
    (Column::Class, &["班级", "班级名称", "所在班级", "行政班", "班别", "任教班级", "class"]),
    (Column::Role, &["角色", "身份", "role"]),
];

fn position(header: &[String], column: Column) -> Option<usize> {
    among(&header.iter().map(|cell| header_key(cell)).collect::<Vec<_>>(), column)
}

fn among(keys: &[String], column: Column) -> Option<usize> {
    let names = HEADERS.iter().find(|(known, _)| *known == column)?.1;
    names.iter().find_map(|name| keys.iter().position(|key| key == name))
}

/// How many known columns it has, if one of them names a person.
fn score(row: &[String]) -> usize {
    let keys: Vec<_> = row.iter().map(|cell| header_key(cell)).collect();
    let names_someone = [Column::Name, Column::Username].iter().any(|column| among(&keys, *column).is_some());
    HEADERS.iter().filter(|(column, _)| names_someone && among(&keys, *column).is_some()).count()
}

/// The people, and notes on what was not used.
pub fn read(bytes: &[u8]) -> Result<(Vec<RosterRow>, Vec<String>)> {
    let (mut people, mut notes, mut has_header) = (Vec::new(), Vec::new(), false);
    let mut sheets = sheets::read(bytes, score)?;
    sheets.retain(|sheet| sheet.rows.iter().any(|(_, cells)| cells.iter().any(|cell| !cell.is_empty())));
    for sheet in &sheets {
        let Some(at) = sheet.header_row(score) else {
            notes.push(format!("工作表“{}”里没有找到“姓名”一列，已跳过。", sheet.name));
            continue;
        };
        has_header = true;
        for block in blocks(&sheet.rows[at].1) {
            people.extend(read_block(sheet, at, block, sheets.len() > 1, &mut notes));
            // Too many already, which the caller says.
            if people.len() > super::MOST_ROWS {
                return Ok((people, notes));
            }
        }
    }
    match people.len() {
        _ if !has_header => Err(Error::invalid(
            "没有找到表头。请在名单上方加一行，至少写上“姓名”，也可以有“学号”“班级”“手机号”，再保存为 XLSX 或 CSV。",
        )),
        0 => Err(Error::invalid("表头下面没有任何人。请填好名单后再导入。")),
        _ => Ok((people, notes)),
    }
}

/// A list made for printing has its columns twice, side by side.
fn blocks(header: &[String]) -> Vec<std::ops::Range<usize>> {
    let keys: Vec<_> = header.iter().map(|cell| header_key(cell)).collect();
    let first = keys.iter().find(|key| !key.is_empty());
    let starts: Vec<_> =
        (0..keys.len()).filter(|index| Some(&keys[*index]) == first).chain([keys.len()]).collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).filter(|block| score(&header[block.clone()]) > 0).collect()
}

fn read_block(
    sheet: &Sheet,
    header_at: usize,
    block: std::ops::Range<usize>,
    names_sheet: bool,
    notes: &mut Vec<String>,
) -> Vec<RosterRow> {
    let header = &sheet.rows[header_at].1[block.clone()];
    let positions = HEADERS.map(|(column, _)| position(header, column));
    let unused = header
        .iter()
        .enumerate()
        .filter(|(index, cell)| !positions.contains(&Some(*index)) && !cell.trim().is_empty());
    let unused = unused.map(|(_, cell)| cell.trim()).collect::<Vec<_>>().join("、");
    let note = format!("没有用到这些列：{unused}。");
    if !unused.is_empty() && !notes.contains(&note) {
        notes.push(note);
    }

    // A merged cell holds its text in its first row only.
    let mut last_class = if sheet.name.contains('班') && position(header, Column::Class).is_none() {
        sheet.name.clone()
    } else {
        String::new()
    };
    let (mut last_grade, mut people) = (String::new(), Vec::new());
    let header_score = score(header);
    let [has_name, has_username] =
        [Column::Name, Column::Username].map(|column| position(header, column).is_some());
    for (line, cells) in &sheet.rows[header_at + 1..] {
        let cells = cells.get(block.start..block.end.min(cells.len())).unwrap_or_default();
        let [name, username, phone, grade, class, role] =
            positions.map(|at| at.and_then(|at| cells.get(at)).map(|cell| clean(cell)).unwrap_or_default());
        // Empty, or a number with nobody beside it, or the header again on a later page.
        if [&name, &username, &phone].iter().all(|cell| cell.is_empty()) || score(cells) == header_score {
            continue;
        }
        if !grade.is_empty() {
            last_grade = grade;
        }
        let class = if class.parse::<u32>().is_ok() { format!("{class}班") } else { class };
        let department = match class.as_str() {
            "" if super::role_of(&role) != Some(works_wire::auth::Role::Student) => String::new(),
            "" => last_class.clone(),
            _ if !is_bare_number(&class) => class,
            _ => {
                format!("{last_grade}{}{class}", if last_grade.parse::<u32>().is_ok() { "年级" } else { "" })
            }
        };
        if super::role_of(&role) == Some(works_wire::auth::Role::Student) {
            last_class.clone_from(&department);
        }
        let place =
            if names_sheet { format!("{} 第 {line} 行", sheet.name) } else { format!("第 {line} 行") };
        let name = if has_name { text::without_padding(&name) } else { username.clone() };
        let username = if has_username { username } else { name.replace(' ', "") };
        let phone = mobile_in(phone);
        people.push(RosterRow { place, name, username, phone, department, role });
    }
    people
}

/// The first of both parents' numbers. A landline is no mistake, and cannot get a code.
fn mobile_in(cell: String) -> String {
    let numbers = || cell.split(|sign: char| sign.is_whitespace() || "/、,，;；".contains(sign));
    if let Some(mobile) = numbers().find(|number| text::phone(number).is_ok()) {
        return mobile.to_owned();
    }
    let is_landline = cell.trim_start_matches(['(', '（']).starts_with('0') && text::phone(&cell).is_err();
    if is_landline || ["无", "-", "/", "—"].contains(&cell.as_str()) { String::new() } else { cell }
}

/// Such as `3班`, `（12）班` or `三班`, which need their grade. `七1班` has one.
fn is_bare_number(class: &str) -> bool {
    let number = text::narrow(class).replace(['(', ')', '班'], "");
    number.len() <= 2 && number.parse::<u8>().is_ok()
        || number.chars().all(|sign| "一二三四五六七八九十".contains(sign))
}

/// Without the wrappings that make a spreadsheet keep digits as text, or a number's `.0` and
/// thousands separators.
fn clean(cell: &str) -> String {
    let cell = cell.trim_matches(|sign: char| {
        sign.is_whitespace() || matches!(sign, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}')
    });
    let cell = cell
        .strip_prefix("=\"")
        .and_then(|inside| inside.strip_suffix('"'))
        .unwrap_or(cell)
        .trim_start_matches('\'');
    let whole = cell
        .split_once('.')
        .filter(|(whole, rest)| whole.parse::<u64>().is_ok() && ["0", "00"].contains(rest));
    let cell = whole.map_or(cell, |(whole, _)| whole);
    let groups: Vec<_> = cell.split([',', '.', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_grouped = groups.len() > 2
        && groups[1..].iter().all(|group| group.len() == 3)
        && groups.concat().parse::<u64>().is_ok();
    if is_grouped { groups.concat() } else { cell.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(bytes: impl AsRef<[u8]>, expected: &[&str]) {
        let rows = read(bytes.as_ref()).unwrap().0.into_iter();
        let shown = rows
            .map(|row| [row.place, row.name, row.username, row.phone, row.department, row.role].join("|"));
        assert_eq!(shown.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn text_is_read_however_it_was_saved() {
        let file = "七年级名单,,,\r\n\r\n*姓 名,学号,班级,手机号（选填）\r\n张　三,=\"007\",七(3)班,13800000000.0\r\n,,,\r\n\r\nLi Ming,'008,,无\r\n";
        let expected = ["第 4 行|张三|007|13800000000|七(3)班|", "第 7 行|Li Ming|008||七(3)班|"];
        check(format!("\u{feff}{file}"), &expected);
        check(encoding_rs::GBK.encode(file).0, &expected);
        check(
            format!("\u{feff}{}", file.replace(',', "\t"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
            &expected,
        );
        for separator in [";", "，"] {
            check(file.replace(',', separator), &expected);
        }
    }

    #[test]
    fn layouts_made_for_people_are_read() {
        check("姓名,学号\nНере Вусуби,\"20,260,101\"", &["第 2 行|Нере Вусуби|20260101|||"]);
        check(
            "姓名,电话\n张三,13800000000/13900000000\n李四,0571-88888888",
            &["第 2 行|张三|张三|13800000000||", "第 3 行|李四|李四|||"],
        );
        check("姓名\n张三\n姓名\n李四", &["第 2 行|张三|张三|||", "第 4 行|李四|李四|||"]);
        check(
            "序号,姓名,序号,姓名\n1,张三,3,王五\n2,李四,4",
            &["第 2 行|张三|张三|||", "第 3 行|李四|李四|||", "第 2 行|王五|王五|||"],
        );
        check(
            "年级,班级,姓名,身份\n七年级,1,张三,\n,2,李四,\n,,王老师,教师\n8,八年级1班,赵六,学生",
            &[
                "第 2 行|张三|张三||七年级1班|",
                "第 3 行|李四|李四||七年级2班|",
                "第 4 行|王老师|王老师|||教师",
                "第 5 行|赵六|赵六||八年级1班|学生",
            ],
        );
    }

    #[test]
    fn a_workbook_has_numbers_and_a_sheet_for_each_class() {
        let mut book = rust_xlsxwriter::Workbook::new();
        for (class, number) in [("一班", 20260101.0), ("二班", 320102201301011234.0)] {
            let sheet = book.add_worksheet().set_name(class).unwrap();
            sheet.write(1, 1, "花名册").unwrap().write_row(2, 1, ["姓名", "学号", "电话"]).unwrap();
            sheet.write(4, 1, "张三").unwrap().write_row(4, 2, [number, 13800000000.0]).unwrap();
        }
        book.add_worksheet().write(1_048_575, 16_383, "角落").unwrap();
        check(
            book.save_to_buffer().unwrap(),
            &[
                "一班 第 5 行|张三|20260101|13800000000|一班|",
                "二班 第 5 行|张三|3.2010220130101126E17|13800000000|二班|",
            ],
        );
    }

    #[test]
    fn fuzz_a_roster_gives_people_or_advice() {
        let text = "七年级名单\r\n序号,姓名,学号,年级,班级,手机号,身份,序号,姓名\r\n1,张　三,=\"007\",7,(3)班,13800000000.0,学生,2,李四\r\n";
        let mut book = rust_xlsxwriter::Workbook::new();
        book.add_worksheet()
            .write_row(0, 0, ["姓名", "学号"])
            .unwrap()
            .write(1, 0, "张三")
            .unwrap()
            .write(1, 1, 7)
            .unwrap();
        let book = book.save_to_buffer().unwrap();
        let judge = |bytes: &[u8]| match read(bytes) {
            Ok((people, _)) => assert!(!people.is_empty()),
            Err(error) => assert!(error.0.message.contains('请'), "{error}"),
        };
        makelore_fuzz::check(&[text.as_bytes(), &encoding_rs::GBK.encode(text).0, &book], judge);
        makelore_fuzz::check_inside(&book, judge);
    }

    #[test]
    fn what_is_no_roster_says_what_to_do() {
        for (bytes, expected) in [
            (&b""[..], "没有找到表头"),
            ("张三,李四".as_bytes(), "没有找到表头"),
            ("姓名\n".as_bytes(), "没有任何人"),
            (b"PK\x03\x04", "打不开"),
        ] {
            assert!(read(bytes).unwrap_err().0.message.contains(expected), "{expected}");
        }
    }
}
