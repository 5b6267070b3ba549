/** Whether to run what does not fit in CI. `cargo xtask e2e` and `test --all` ask for it. */
export const IS_THOROUGH = process.env.MAKELORE_SLOW === "1";
