//! Importing a class list, and exporting first passwords.

mod table;

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use rust_xlsxwriter::{Format, Workbook, XlsxError};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Role;
use works_wire::people::{CheckedRow, FirstPassword, Roster, RosterImport, RosterRow, RowOutcome};
use works_wire::{Problem, ProblemCode};

use crate::admin::audit::Actor;
use crate::admin::first_password;
use crate::auth::{Admin, Caller, Staff};
use crate::extract::{Body, Upload};
use crate::users::{self, Change, NewUser};
use crate::{Error, Result, Server, text};

const LARGEST_FILE: usize = 5 << 20;
const MOST_ROWS: usize = 5000;
/// Each costs a password hash, and the request must end in good time.
const MOST_CREATED: usize = 100;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(preview_roster))
        .routes(routes!(import_roster))
        .routes(routes!(export_passwords))
        .layer(crate::bodies::at_most(LARGEST_FILE))
}

/// Reads a CSV, XLSX or XLS file, and checks each row. It creates nobody.
#[utoipa::path(post, path = "/api/admin/roster/preview", security(("accessToken" = [])),
    request_body(content_type = "application/octet-stream"), responses(
    (status = OK, body = Roster), (status = "4XX", body = Problem),
))]
async fn preview_roster(
    State(server): State<Server>,
    Admin(caller): Admin,
    Upload(file): Upload,
) -> Result<Json<Roster>> {
    let (rows, notes) = crate::off_thread(move || table::read(&file)).await?;
    Ok(Json(Roster { rows: take(&server, &caller, RosterImport { rows, dry_run: true }).await?, notes }))
}

/// Creates the rows that are ready, 100 at most. Each row stands alone, so sending one again does no harm.
#[utoipa::path(post, path = "/api/admin/roster", security(("accessToken" = [])),
    request_body = RosterImport, responses(
    (status = OK, body = Roster), (status = "4XX", body = Problem),
))]
async fn import_roster(
    State(server): State<Server>,
    Admin(caller): Admin,
    Body(import): Body<RosterImport>,
) -> Result<Json<Roster>> {
    Ok(Json(Roster { rows: take(&server, &caller, import).await?, notes: Vec::new() }))
}

async fn take(
    server: &Server,
    caller: &Caller,
    RosterImport { rows, dry_run }: RosterImport,
) -> Result<Vec<CheckedRow>> {
    let most = if dry_run { MOST_ROWS } else { MOST_CREATED };
    if rows.len() > most {
        return Err(Error::invalid(format!("一次最多处理 {most} 人。请把名单分成几份。")));
    }
    let (mut checked, mut seen) = (Vec::new(), HashMap::new());
    for row in rows {
        let outcome = match check(server, caller, &row, &mut seen).await {
            Ok(None) => Ok(RowOutcome::Exists),
            Ok(Some(_)) if dry_run => Ok(RowOutcome::Ready),
            Ok(Some(change)) => {
                create(server, caller, &row, change).await.map(|account| RowOutcome::Created { account })
            }
            Err(error) => Err(error),
        };
        // Even a fault of ours is the row's, or the passwords made so far would be lost with the reply.
        checked.push(CheckedRow {
            row,
            outcome: outcome.unwrap_or_else(|error| RowOutcome::Invalid { message: error.0.message }),
        });
    }
    Ok(checked)
}

async fn create(server: &Server, caller: &Caller, row: &RosterRow, change: Change) -> Result<FirstPassword> {
    let password = users::random_password();
    let user = NewUser::new(server, &row.username, password.clone(), change).await?;
    Ok(first_password(user.create(server, &Actor::of(server, caller)).await?, password))
}

fn role_of(typed: &str) -> Option<Role> {
    match users::name_key(typed).as_str() {
        "" | "学生" | "学员" | "student" => Some(Role::Student),
        "教师" | "老师" | "班主任" | "任课教师" | "teacher" => Some(Role::Teacher),
        _ => None,
    }
}

/// `None` for someone who has an account. `seen` has the place of each user name and number so far.
async fn check(
    server: &Server,
    caller: &Caller,
    row: &RosterRow,
    seen: &mut HashMap<String, String>,
) -> Result<Option<Change>> {
    for (label, cell) in [("学号", &row.username), ("手机号", &row.phone)] {
        if cell.contains(['E', 'e']) && cell.contains(['.', '+']) && cell.parse::<f64>().is_ok() {
            return Err(Error::invalid(format!(
                "{label}被表格软件改成了“{cell}”，后几位可能已经丢失。请把这一列设为文本，再重新填写。"
            )));
        }
    }
    if row.name.trim().is_empty() {
        return Err(Error::invalid("缺少姓名。请补上；如果这一行没有人，可以不管它。"));
    }
    let name = text::line(&row.name, "姓名", 32)?;
    if row.username.trim().is_empty() {
        return Err(Error::invalid("缺少学号或用户名。请补上。"));
    }
    let username = users::valid_name(&row.username)?;
    let role = role_of(&row.role)
        .ok_or_else(|| Error::invalid("身份只能是“学生”或“教师”。管理员请在成员页里单独添加。"))?;
    let phone = if row.phone.trim().is_empty() { None } else { Some(text::phone(&row.phone)?) };
    let classes = row
        .department
        .split(|sign| role == Role::Teacher && "、，,;；/".contains(sign))
        .filter(|name| !name.trim().is_empty());
    let classes = classes.map(users::department_name).collect::<Result<Vec<_>>>()?;

    for (label, key) in [("用户名", Some(users::name_key(&username))), ("手机号", phone.clone())] {
        let Some(key) = key else { continue };
        if let Some(earlier) = seen.get(&format!("{label} {key}")) {
            return Err(Error::invalid(format!("{label}和{earlier}重复了。请修改其中一个。")));
        }
        seen.insert(format!("{label} {key}"), row.place.clone());
    }
    if let Some(user) = users::by_name(server, &username).await? {
        // Two students of one name, whose names are their user names, differ only by class.
        let is_same_class = role == Role::Teacher
            || username != name
            || classes.is_empty()
            || user.department.as_ref() == classes.first();
        let is_same_name = ["", &name].contains(&user.name.as_str());
        let is_same =
            user.me.tenant_id == caller.me.tenant_id && user.me.role == role && is_same_name && is_same_class;
        return if is_same {
            Ok(None)
        } else {
            Err(Error::new(
                ProblemCode::Conflict,
                "这个用户名已经是另一个人的了。请换一个，例如加上班级或数字。",
            ))
        };
    }
    if let Some(phone) = &phone
        && users::by_phone(server, phone).await?.is_some()
    {
        return Err(Error::conflict(users::PHONE_TAKEN));
    }
    let (department, teaches) =
        if role == Role::Teacher { (None, Some(classes)) } else { (classes.into_iter().next(), None) };
    Ok(Some(Change { role: Some(role), name: Some(name), phone, department, teaches, ..Change::default() }))
}

/// Lays out passwords that the caller has just been given, as an XLSX file. The server keeps none of them.
#[utoipa::path(post, path = "/api/admin/passwords/export", security(("accessToken" = [])),
    request_body = Vec<FirstPassword>, responses(
    (status = OK, content_type = "application/octet-stream"), (status = "4XX", body = Problem),
))]
async fn export_passwords(_: Staff, Body(accounts): Body<Vec<FirstPassword>>) -> Result<impl IntoResponse> {
    let book = password_sheet(&accounts)
        .map_err(|cause| Error::invalid(format!("无法生成表格：{cause}。请减少内容后重试。")))?;
    Ok(([(header::CONTENT_TYPE, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")], book))
}

/// Every cell is text, and formatted as text: `007` keeps its zeros and `=1+1` is never a formula, even once edited.
fn password_sheet(accounts: &[FirstPassword]) -> Result<Vec<u8>, XlsxError> {
    let (mut book, plain) = (Workbook::new(), Format::new().set_num_format("@"));
    let sheet = book
        .add_worksheet()
        .set_name("初始密码")?
        .set_column_range_width(0, 3, 20)?
        .set_freeze_panes(1, 0)?;
    sheet.write_row_with_format(0, 0, ["班级", "姓名", "用户名", "初始密码"], &plain.clone().set_bold())?;
    for (account, row) in accounts.iter().zip(1..) {
        for (cell, column) in
            [&account.department, &account.name, &account.username, &account.password].into_iter().zip(0..)
        {
            sheet.write_string_with_format(row, column, cell, &plain)?;
        }
    }
    book.save_to_buffer()
}
