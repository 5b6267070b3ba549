//! Has large blocks of memory given back to the system when they are freed.

/// glibc otherwise keeps a freed password hash or picture for each thread that ever had one: 25 logins
/// left a node at 146 MiB, and with this at 25.
pub fn give_back_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 1 << 20), (libc::M_TRIM_THRESHOLD, 2 << 20)] {
        #[expect(unsafe_code, reason = "there is no safe wrapper")]
        // SAFETY: it takes two plain numbers, and locks the allocator while it sets them.
        unsafe {
            libc::mallopt(setting, bytes)
        };
    }
}
