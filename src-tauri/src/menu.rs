//! The menu bar of macOS. The default one is in English, and its Quit asks nobody.

use tauri::menu::{Menu, MenuBuilder, MenuItemBuilder, SubmenuBuilder};
use tauri::{AppHandle, Wry};

/// The tray's handler hears of `quit` from here too.
pub fn build(app: &AppHandle) -> tauri::Result<Menu<Wry>> {
    let quit = MenuItemBuilder::with_id("quit", "退出 Makelore").accelerator("Cmd+Q").build(app)?;
    let own = SubmenuBuilder::new(app, "Makelore")
        .hide_with_text("隐藏 Makelore")
        .separator()
        .item(&quit)
        .build()?;
    // Without these items, their shortcuts do nothing in a web view.
    let edit = SubmenuBuilder::new(app, "编辑")
        .undo_with_text("撤销")
        .redo_with_text("重做")
        .separator()
        .cut_with_text("剪切")
        .copy_with_text("拷贝")
        .paste_with_text("粘贴")
        .select_all_with_text("全选")
        .build()?;
    let window = SubmenuBuilder::new(app, "窗口")
        .minimize_with_text("最小化")
        .close_window_with_text("关闭窗口")
        .build()?;
    MenuBuilder::new(app).items(&[&own, &edit, &window]).build()
}
