//! A spreadsheet or a text file as rows of text.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, Sheets, Xls, XlsError, XlsOptions};
use makelore_unzip::Listing;

use crate::{Error, Result, text};

const MOST_COLUMNS: u32 = 200;
const MOST_ROWS: usize = 20_000;
const MOST_SHEETS: usize = 200;
/// Of an XLS, which is read as grids.
const MOST_CELLS: usize = 2_000_000;
/// Of an XLSX's parts, and again of the text in its cells: a small file may unpack to gigabytes.
const MOST_BYTES: usize = 64 << 20;
/// Rows of title, date and remarks may come first.
const HEADER_WITHIN: usize = 20;

pub struct Sheet {
    /// Empty for a text file.
    pub name: String,
    /// Each with its number, as the user's program shows it.
    pub rows: Vec<(usize, Vec<String>)>,
    /// `None` for a workbook.
    pub separator: Option<char>,
}

impl Sheet {
    /// Which of `rows` reads best as the header, if any does.
    pub fn header_row(&self, score: impl Fn(&[String]) -> usize) -> Option<usize> {
        let scores = self.rows.iter().take(HEADER_WITHIN).map(|(_, cells)| score(cells)).enumerate();
        scores.rev().max_by_key(|(_, score)| *score).filter(|(_, score)| *score > 0).map(|(at, _)| at)
    }
}

/// Without spaces, a required-field mark, or a remark in brackets.
pub fn header_key(cell: &str) -> String {
    let cell = text::narrow(&cell[..cell.floor_char_boundary(100)]).to_lowercase();
    cell.split('(').next().unwrap_or_default().chars().filter(|sign| sign.is_alphanumeric()).collect()
}

/// By content, since a renamed file is common. `score` says how well a row reads as the header.
pub fn read(bytes: &[u8], score: impl Fn(&[String]) -> usize) -> Result<Vec<Sheet>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let advice = "这个文件打不开，可能已损坏、设了密码，或者不是表格。请在 Excel 或 WPS 里另存为 XLSX 或 CSV 后重试。";
        return workbook(bytes).map_err(|fault| match fault {
            Fault::Unreadable(cause) => Error::invalid(advice).detail(cause),
            Fault::TooLong => too_long(),
            Fault::TooLarge => Error::invalid(format!(
                "表格里的内容太多了：最多 {MOST_SHEETS} 个工作表，解压后 {} MB。请只把要导入的行复制到一个新文件里。",
                MOST_BYTES >> 20
            )),
        });
    }
    let text = text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let best_header = |separator: &char| {
        delimited(&text, *separator, HEADER_WITHIN).iter().map(|(_, cells)| score(cells)).max()
    };
    // Of equals the last wins, and that should be the comma.
    let separator = ['|', '，', ';', '\t', ','].into_iter().max_by_key(best_header).unwrap_or(',');
    let rows = delimited(&text, separator, MOST_ROWS + 1);
    if rows.len() > MOST_ROWS {
        return Err(too_long());
    }
    Ok(vec![Sheet { name: String::new(), rows, separator: Some(separator) }])
}

fn too_long() -> Error {
    Error::invalid(format!("表格超过了 {MOST_ROWS} 行。请把它分成几个文件。"))
}

fn delimited(text: &str, separator: char, most_rows: usize) -> Vec<(usize, Vec<String>)> {
    // The reader takes one byte. Inside quotes, the stand-in is put back.
    const STAND_IN: &str = "\u{1f}";
    let (text, delimiter) = match u8::try_from(separator) {
        Ok(byte) => (text.to_owned(), byte),
        Err(_) => (text.replace(separator, STAND_IN), STAND_IN.as_bytes()[0]),
    };
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is before the empty lines that lead up to it.
        let (line, byte) =
            record.position().map_or((0, 0), |position| (position.line() as usize, position.byte() as usize));
        let cells = record
            .iter()
            .take(MOST_COLUMNS as usize)
            .map(|cell| cell.replace(STAND_IN, &separator.to_string()));
        (line + text.as_bytes()[byte..].iter().take_while(|byte| **byte == b'\n').count(), cells.collect())
    };
    reader.records().flatten().take(most_rows).map(row).collect()
}

enum Fault {
    Unreadable(String),
    TooLong,
    TooLarge,
}

impl<Cause: std::error::Error> From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

/// What its parts claim of their size is not believed.
fn check_unpacked_size(xlsx: &[u8]) -> Result<(), Fault> {
    let (mut zip, mut room) =
        (makelore_unzip::directory(Cursor::new(xlsx), Listing::Short)?, MOST_BYTES as u64);
    for index in 0..zip.len() {
        let unpacked = io::copy(&mut zip.by_index(index)?.take(room + 1), &mut io::sink())?;
        room = room.checked_sub(unpacked).ok_or(Fault::TooLarge)?;
    }
    Ok(())
}

fn workbook(bytes: &[u8]) -> Result<Vec<Sheet>, Fault> {
    let mut book = if bytes.starts_with(b"PK") {
        check_unpacked_size(bytes)?;
        Sheets::Xlsx(Reader::new(Cursor::new(bytes))?)
    } else {
        let mut options = XlsOptions::default();
        options.max_cells = MOST_CELLS;
        match Xls::new_with_options(Cursor::new(bytes), options) {
            Err(XlsError::CellLimitExceeded { .. }) => return Err(Fault::TooLarge),
            book => Sheets::Xls(book?),
        }
    };
    if book.sheets_metadata().len() > MOST_SHEETS {
        return Err(Fault::TooLarge);
    }
    let visible =
        book.sheets_metadata().iter().filter(|sheet| sheet.visible == calamine::SheetVisible::Visible);
    let (mut sheets, mut room) = (Vec::new(), MOST_BYTES);
    for name in visible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let mut rows = BTreeMap::<usize, Vec<String>>::new();
        let mut keep = |(row, column): (u32, u32), cell: &Data| {
            // Every cell costs something, since many sheets may name one part.
            let mut cost = 4;
            if column < MOST_COLUMNS && *cell != Data::Empty {
                let (cells, text) = (rows.entry(row as usize + 1).or_default(), cell_text(cell));
                let added = (column as usize + 1).saturating_sub(cells.len());
                cost += text.len() + added * size_of::<String>();
                cells.resize(cells.len() + added, String::new());
                cells[column as usize] = text;
            }
            room = room.checked_sub(cost).ok_or(Fault::TooLarge)?;
            if rows.len() > MOST_ROWS { Err(Fault::TooLong) } else { Ok(()) }
        };
        // Cell by cell: as a grid, one stray value in the far corner would take hundreds of gigabytes.
        if let Sheets::Xlsx(book) = &mut book {
            let mut cells = book.worksheet_cells_reader(&name)?;
            while let Some(cell) = cells.next_cell()? {
                keep(cell.get_position(), &cell.get_value().clone().into())?;
            }
        } else {
            let grid = book.worksheet_range(&name)?;
            let (top, left) = grid.start().unwrap_or_default();
            grid.used_cells()
                .try_for_each(|(row, column, cell)| keep((top + row as u32, left + column as u32), cell))?;
        }
        sheets.push(Sheet { name, rows: rows.into_iter().collect(), separator: None });
    }
    Ok(sheets)
}

fn cell_text(cell: &Data) -> String {
    match cell {
        // A spreadsheet keeps 15 digits. The rest are lost, and this form is refused by name.
        Data::Float(number) if number.abs() >= 1e15 => format!("{number:E}"),
        _ => cell.to_string(),
    }
}
