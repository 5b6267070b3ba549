//! Which file names every system accepts.

/// Whether some system refuses `letter` in a file's name, or it would make an `.exe` pass for a `.jpg`.
pub fn is_forbidden_in_names(letter: char) -> bool {
    letter.is_control() || crate::text::turns_direction(letter) || r#"/\:*?"<>|"#.contains(letter)
}

/// Whether Windows takes `name` for a device, as it does `aux.c`.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
        || matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9'])
}

/// Windows also drops dots and spaces from the end of a name.
pub fn is_portable(name: &str) -> bool {
    !(name.is_empty()
        || name.contains(is_forbidden_in_names)
        || name.ends_with(['.', ' '])
        || is_device_name(name))
}
