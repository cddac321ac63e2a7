//! Where bytes come from: files, archives and CI services.

pub mod http;
