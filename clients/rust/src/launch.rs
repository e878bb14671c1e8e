//! Chooses the home, and asks `memoryd socket` for its daemon.

use serde::Deserialize;
use std::env;
use std::ffi::OsString;
use std::path::{self, PathBuf};
use std::process::Command;

use crate::{Error, ErrorKind, Options, Result};

pub(crate) struct Launcher {
    program: OsString,
    arguments: Vec<OsString>,
    pub home: PathBuf,
}

#[derive(Deserialize)]
struct Printed {
    socket: PathBuf,
}

impl Launcher {
    pub fn new(options: &Options) -> Result<Self> {
        let mut command = options.command.iter().cloned();
        let program = command.next().unwrap_or_else(|| "memoryd".into());
        Ok(Self { program, arguments: command.collect(), home: home(options)? })
    }

    /// The socket's path. This starts the daemon if none runs.
    pub fn socket(&self) -> Result<PathBuf> {
        let failed =
            |why: String| Error::new(ErrorKind::Unavailable, format!("`{} socket` {why}", self.program.display()));
        let output = Command::new(&self.program)
            .args(&self.arguments)
            .args(["socket", "--json"])
            .env("MEMORYD_HOME", &self.home)
            .output()
            .map_err(|error| failed(format!("cannot run: {error}. Install memoryd, or name it in `command`")))?;
        if !output.status.success() {
            return Err(failed(format!(
                "failed ({}): {}",
                output.status,
                String::from_utf8_lossy(&output.stderr).trim()
            )));
        }
        let printed = serde_json::from_slice::<Printed>(&output.stdout);
        printed.map(|printed| printed.socket).map_err(|_| failed("did not print a socket's path".into()))
    }
}

/// The path is made absolute now, so that a reconnect finds the same daemon from any working folder.
fn home(options: &Options) -> Result<PathBuf> {
    let named = [options.home.clone(), env::var_os("MEMORYD_HOME").map(PathBuf::from)];
    let mut home = match named.into_iter().flatten().find(|path| !path.as_os_str().is_empty()) {
        Some(path) => match path.strip_prefix("~") {
            Ok(rest) => user_folder()?.join(rest),
            Err(_) => path,
        },
        None => data_folder()?.join("memoryd"),
    };
    if let Some(id) = &options.app_id {
        let plain = id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
        if !plain || !(1..=128).contains(&id.len()) || id.starts_with('.') {
            let rule = "`app_id` is 1 to 128 ASCII letters, digits and `_-.`, not starting with a dot";
            return Err(Error::new(ErrorKind::BadParams, rule));
        }
        home.extend(["apps", id]);
    }
    path::absolute(home).map_err(|error| Error::new(ErrorKind::BadParams, format!("`home` cannot be used: {error}")))
}

fn data_folder() -> Result<PathBuf> {
    let usual = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
    match env::var_os("XDG_DATA_HOME").map(PathBuf::from) {
        Some(folder) if folder.is_absolute() => Ok(folder),
        _ => Ok(user_folder()?.join(usual)),
    }
}

fn user_folder() -> Result<PathBuf> {
    env::home_dir().ok_or_else(|| Error::new(ErrorKind::BadParams, "this user has no home folder: name a `home`"))
}
