//! What a call can fail with.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// It serializes as `{kind, message, code}`, so a Tauri command can return it as it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The JSON-RPC code, if the error is the daemon's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ErrorKind {
    Forbidden,
    NotFound,
    Conflict,
    Limit,
    /// The daemon cannot be started, or lacks something that the call needs.
    Unavailable,
    Storage,
    BadRequest,
    UnknownMethod,
    BadParams,
    Internal,
    Cancelled,
    /// The daemon went away before it answered. The call may or may not have taken effect.
    Disconnected,
    /// The client was closed.
    Closed,
    /// The daemon answered, but the result cannot be read, or does not fit the type that was asked for.
    BadResult,
    /// An error that only a newer daemon knows.
    #[serde(other)]
    Unknown,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), code: None }
    }

    pub(crate) fn disconnected() -> Self {
        let message = "the daemon went away before it answered; the request may or may not have taken effect";
        Self::new(ErrorKind::Disconnected, message)
    }

    pub(crate) fn from_wire(error: &Value) -> Self {
        let code = error["code"].as_i64();
        let kind = match code {
            Some(-32700 | -32600) => ErrorKind::BadRequest,
            Some(-32601) => ErrorKind::UnknownMethod,
            Some(-32602) => ErrorKind::BadParams,
            Some(-32603) => ErrorKind::Internal,
            Some(-32800) => ErrorKind::Cancelled,
            _ => ErrorKind::deserialize(&error["data"]["kind"]).unwrap_or(ErrorKind::Unknown),
        };
        Self { kind, message: error["message"].as_str().unwrap_or_default().to_owned(), code }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
