//! A published work, as the server and the author's computer both see it: what its archives may hold, and how
//! it is served. So a build fails at home for what the server would refuse, and the preflight shows what friends get.

pub mod archive;
pub mod serving;
