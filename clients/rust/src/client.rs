//! The client, and its options.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use crate::keeper::Keeper;
use crate::launch::Launcher;
use crate::link::lock;
use crate::session::Session;
use crate::{Error, ErrorKind, Notification, Request, Result};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The daemon's home. The default is `MEMORYD_HOME`, else the user's own.
    pub home: Option<PathBuf>,
    /// Gives an app with its own accounts a daemon of its own, in `apps/ID` under the home.
    pub app_id: Option<String>,
    /// The program and first arguments that run memoryd. If it is empty, `memoryd` is looked up on `PATH`.
    pub command: Vec<OsString>,
    /// Confines the client to this id's partition. Without it the client is the owner.
    pub client_id: Option<String>,
    /// What the owner sees in the list of clients.
    pub name: Option<String>,
    /// The only folders that a confined client may name.
    pub roots: Option<Vec<String>>,
}

/// Clones share one connection, which closes with the last of them. Any number of threads may call at once.
#[derive(Clone)]
pub struct Client(Arc<Handle>);

/// The reader thread holds the keeper too, so it takes a count of its own to tell when the last client is gone.
struct Handle(Arc<Keeper>);

impl Client {
    /// A client that connects at its first call.
    pub fn new(options: Options) -> Result<Self> {
        let mut session = Session::default();
        if let Some(id) = &options.client_id {
            session.registrations.push(json!({"clientId": id, "name": options.name, "roots": options.roots}));
        } else if options.roots.is_some() || options.name.is_some() {
            return Err(Error::new(ErrorKind::BadParams, "`name` and `roots` need a `client_id`"));
        }
        Ok(Self(Arc::new(Handle(Keeper::new(Launcher::new(&options)?, session)))))
    }

    /// A client that is connected, to a daemon that is started if need be.
    pub fn connect(options: Options) -> Result<Self> {
        let client = Self::new(options)?;
        client.keeper().link()?;
        Ok(client)
    }

    /// Any command, with plain JSON.
    pub fn invoke(&self, command: &str, args: Value) -> Result<Value> {
        self.start(command, &args)?.wait()
    }

    /// Any command, with types of your choice.
    pub fn call<R: DeserializeOwned>(&self, command: &str, params: &impl Serialize) -> Result<R> {
        let params = serde_json::to_value(params).map_err(|error| Error::new(ErrorKind::BadParams, error))?;
        serde_json::from_value(self.invoke(command, params)?)
            .map_err(|error| Error::new(ErrorKind::BadResult, format!("the result of {command} does not fit: {error}")))
    }

    /// Send a command without waiting for its answer, so as to time it out or cancel it.
    pub fn start(&self, command: &str, args: &Value) -> Result<Request> {
        self.keeper().send(command, args)
    }

    /// Every notification from now on, across reconnects, until the client closes. Drop it when you stop reading.
    pub fn notifications(&self) -> Receiver<Notification> {
        let (sender, receiver) = mpsc::channel();
        let mut session = lock(&self.keeper().session);
        if self.keeper().check_open().is_ok() {
            session.listeners.push(sender);
        }
        receiver
    }

    /// The folder that holds this client's daemon.
    pub fn home(&self) -> &Path {
        &self.keeper().launcher.home
    }

    /// Hang up, for all clones. The daemon goes on running.
    pub fn close(&self) {
        self.keeper().close();
    }

    fn keeper(&self) -> &Arc<Keeper> {
        &self.0.0
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Client").field("home", &self.home()).finish_non_exhaustive()
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.0.close();
    }
}
