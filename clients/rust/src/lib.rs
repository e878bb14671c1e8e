#![doc = include_str!("../README.md")]

mod client;
mod error;
mod keeper;
mod launch;
mod link;
#[rustfmt::skip]
pub mod protocol;
mod session;

pub use client::{Client, Options};
pub use error::{Error, ErrorKind, Result};
pub use link::{Notification, Request};
