//! Safe mode: drawing in software, for computers whose graphics driver leaves the window blank.

use std::path::Path;
use std::sync::Arc;

use makelore_kernel::settings::SettingsFile;
use makelore_kernel::{Result, blocking, now_ms};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Device;

const FAILED_STARTS: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SafeModeReason {
    Flag,
    FailedStarts,
    Setting,
}

#[derive(Clone, Copy, Serialize, Deserialize, TS)]
struct SafeMode {
    reason: SafeModeReason,
    at: u64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Starts {
    /// In a row, that never painted a frame.
    unfinished: u32,
    /// Stays until the user turns it off.
    safe_mode: Option<SafeMode>,
    /// Why the last start drew in software, for whoever looks into a fault.
    last_reason: Option<SafeModeReason>,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum RenderingMode {
    Hardware,
    Software,
    Browser,
}

#[derive(Serialize, TS)]
pub(crate) struct Rendering {
    mode: RenderingMode,
    /// Why it is in safe mode now.
    reason: Option<SafeModeReason>,
    /// Set while the next start is to be in safe mode.
    saved: Option<SafeMode>,
}

#[derive(Deserialize, TS)]
pub(crate) struct Switch {
    on: bool,
}

/// How this start draws. All of it blocks.
pub struct Startup {
    file: SettingsFile<Starts>,
    has_window: bool,
    pub safe_mode: Option<SafeModeReason>,
    /// The shell then draws in software too, though nothing is wrong.
    pub lacks_graphics_card: bool,
}

impl Startup {
    /// Only reads, since a second instance gets this far too.
    pub fn of_window(data: &Path, flag: bool) -> Self {
        let startup = Self::of_browser(data);
        let starts = startup.file.read().unwrap_or_default();
        let has_failed = (starts.unfinished >= FAILED_STARTS).then_some(SafeModeReason::FailedStarts);
        let safe_mode = starts
            .safe_mode
            .map(|saved| saved.reason)
            .or(has_failed)
            .or(flag.then_some(SafeModeReason::Flag));
        Self { has_window: true, safe_mode, ..startup }
    }

    pub fn of_browser(data: &Path) -> Self {
        Self {
            file: SettingsFile::new(data.join("startup.json")),
            has_window: false,
            safe_mode: None,
            lacks_graphics_card: false,
        }
    }

    /// Counts this start as failed until it is seen not to be: a crash leaves no chance to say so.
    pub fn begin(&self) {
        self.note(|starts| {
            starts.unfinished += 1;
            starts.last_reason = self.safe_mode;
            if let Some(reason @ SafeModeReason::FailedStarts) = self.safe_mode {
                starts.safe_mode.get_or_insert(SafeMode { reason, at: now_ms() });
            }
        });
    }

    pub(crate) fn succeeded(&self) {
        self.note(|starts| starts.unfinished = 0);
    }

    pub(crate) fn rendering(&self) -> Rendering {
        let mode = match (self.has_window, self.safe_mode) {
            (false, _) => RenderingMode::Browser,
            // Its web view has no other way to draw.
            (true, _) if cfg!(target_os = "macos") => RenderingMode::Hardware,
            (true, None) if !self.lacks_graphics_card => RenderingMode::Hardware,
            (true, _) => RenderingMode::Software,
        };
        Rendering { mode, reason: self.safe_mode, saved: self.file.read().unwrap_or_default().safe_mode }
    }

    fn note(&self, change: impl FnOnce(&mut Starts)) {
        if let Some(Err(error)) = self.has_window.then(|| self.file.update(change)) {
            tracing::warn!(%error, "cannot note how the start went");
        }
    }
}

impl Device {
    pub(crate) async fn rendering(self: Arc<Self>, (): ()) -> Result<Rendering> {
        Ok(blocking(move || self.setup.startup.rendering()).await)
    }

    pub(crate) async fn set_safe_mode(self: Arc<Self>, Switch { on }: Switch) -> Result<Rendering> {
        let chosen = on.then(|| SafeMode { reason: SafeModeReason::Setting, at: now_ms() });
        let startup = move || {
            self.setup
                .startup
                .file
                .update(|starts| starts.safe_mode = chosen)
                .map(|_| self.setup.startup.rendering())
        };
        blocking(startup).await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A start is `+` if it paints, `-` if it does not, and `F` if it paints with the flag.
    fn check(starts: &str, expected: Option<SafeModeReason>) {
        let folder = tempfile::tempdir().unwrap();
        for start in starts.chars() {
            let startup = Startup::of_window(folder.path(), start == 'F');
            startup.begin();
            if start != '-' {
                startup.succeeded();
            }
        }
        assert_eq!(Startup::of_window(folder.path(), false).safe_mode, expected, "{starts}");
    }

    #[test]
    fn two_failed_starts_in_a_row_turn_safe_mode_on_for_good() {
        for starts in ["", "-", "-+-", "F"] {
            check(starts, None);
        }
        for starts in ["--", "+--++"] {
            check(starts, Some(SafeModeReason::FailedStarts));
        }
    }
}
