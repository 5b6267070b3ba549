//! A spreadsheet or a text file as rows of text.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, Sheets};

use crate::{Error, Result, text};

const MOST_COLUMNS: u32 = 200;
/// Rows of title, date and remarks may come first.
const HEADER_WITHIN: usize = 20;

pub struct Sheet {
    /// Empty for a text file.
    pub name: String,
    /// Each with its number, as the user's program shows it.
    pub rows: Vec<(usize, Vec<String>)>,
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
    let cell = text::narrow(cell).to_lowercase();
    cell.split('(').next().unwrap_or_default().chars().filter(|sign| sign.is_alphanumeric()).collect()
}

/// By content, since a renamed file is common. `score` says how well a row reads as the header.
pub fn read(bytes: &[u8], score: impl Fn(&[String]) -> usize) -> Result<Vec<Sheet>> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let advice = "这个文件打不开，可能已损坏、设了密码，或者不是表格。请在 Excel 或 WPS 里另存为 XLSX 或 CSV 后重试。";
        return workbook(bytes).map_err(|cause| Error::invalid(advice).detail(cause.to_string()));
    }
    let text = text::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let readings = [',', '\t', ';', '，', '|'].map(|separator| delimited(&text, separator));
    // Of equals the last wins, and that should be the comma.
    let best = readings
        .into_iter()
        .rev()
        .max_by_key(|rows| rows.iter().take(HEADER_WITHIN).map(|(_, cells)| score(cells)).max());
    Ok(vec![Sheet { name: String::new(), rows: best.unwrap_or_default() }])
}

fn delimited(text: &str, separator: char) -> Vec<(usize, Vec<String>)> {
    let (text, delimiter) = if separator.is_ascii() {
        (text.to_owned(), separator as u8)
    } else {
        (text.replace(separator, ","), b',')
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
        (
            line + text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count(),
            record.iter().map(str::to_owned).collect(),
        )
    };
    reader.records().flatten().map(row).collect()
}

fn workbook(bytes: &[u8]) -> Result<Vec<Sheet>, calamine::Error> {
    let mut book = if bytes.starts_with(b"PK") {
        Sheets::Xlsx(Reader::new(Cursor::new(bytes))?)
    } else {
        Sheets::Xls(Reader::new(Cursor::new(bytes))?)
    };
    let visible =
        book.sheets_metadata().iter().filter(|sheet| sheet.visible == calamine::SheetVisible::Visible);
    let mut sheets = Vec::new();
    for name in visible.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        let mut rows = BTreeMap::<usize, Vec<String>>::new();
        let mut keep = |(row, column): (u32, u32), cell: &Data| {
            if column < MOST_COLUMNS && *cell != Data::Empty {
                let cells = rows.entry(row as usize + 1).or_default();
                cells.resize(cells.len().max(column as usize + 1), String::new());
                cells[column as usize] = cell_text(cell);
            }
        };
        // Cell by cell: as a grid, one stray value in the far corner would take hundreds of gigabytes.
        if let Sheets::Xlsx(book) = &mut book {
            let mut cells = book.worksheet_cells_reader(&name)?;
            while let Some(cell) = cells.next_cell()? {
                keep(cell.get_position(), &cell.get_value().clone().into());
            }
        } else {
            let grid = book.worksheet_range(&name)?;
            let (top, left) = grid.start().unwrap_or_default();
            grid.used_cells()
                .for_each(|(row, column, cell)| keep((top + row as u32, left + column as u32), cell));
        }
        sheets.push(Sheet { name, rows: rows.into_iter().collect() });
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
