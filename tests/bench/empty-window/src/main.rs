//! The least that a Tauri app can be: a window of Makelore's size, with a page of one colour.

fn main() -> tauri::Result<()> {
    tauri::Builder::default().run(tauri::generate_context!())
}
