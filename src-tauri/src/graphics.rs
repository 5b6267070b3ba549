//! Chooses how WebKitGTK draws. The other systems' web views choose for themselves.

use std::path::Path;

const NO_DMABUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
const NO_COMPOSITING: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
/// Through which programs reach a graphics card that has no node in `/dev/dri`: NVIDIA's, WSL's and Mali's.
const OTHER_DEVICES: [&str; 3] = ["/dev/nvidiactl", "/dev/dxg", "/dev/mali0"];

/// As in most virtual desktops. WebKit would emulate one, which is slower than drawing without, and takes 90 MB.
/// Whoever sets the variable has the last word.
pub fn lacks_a_card() -> bool {
    let mut nodes = Path::new("/dev/dri").read_dir().into_iter().flatten().flatten();
    std::env::var_os(NO_DMABUF).is_none()
        && !nodes.any(|node| node.file_name().to_string_lossy().starts_with("renderD"))
        && !OTHER_DEVICES.iter().any(|device| Path::new(device).exists())
}

/// Those to set to 1.
pub fn variables(startup: &makelore_app::Startup) -> &'static [&'static str] {
    match (startup.safe_mode, startup.lacks_graphics_card) {
        (Some(_), _) => &[NO_DMABUF, NO_COMPOSITING],
        (None, true) => &[NO_DMABUF],
        (None, false) => &[],
    }
}
