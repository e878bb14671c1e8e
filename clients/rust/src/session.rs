//! Remembers what made a connection what it is, so that the next one can be made the same.

use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::mpsc::Sender;

use crate::protocol::ACTIONS;
use crate::{Notification, Result};

pub(crate) const REGISTER: &str = "host_bridge_register";
pub(crate) const SUBSCRIBE: &str = "agent_memory_subscribe";
pub(crate) const CHANGED: &str = "agent_memory_changed";
const PLACE: [&str; 5] = ["memoryScope", "projectId", "root", "sessionId", "runId"];

/// What a request does to its connection, with its registration or its place.
pub(crate) enum Effect {
    Register(Value),
    Subscribe(Value),
    Unsubscribe,
    Open(Value),
    Close(Value),
}

#[derive(Default)]
pub(crate) struct Session {
    pub registrations: Vec<Value>,
    pub listeners: Vec<Sender<Notification>>,
    subscriptions: BTreeMap<String, Value>,
    projects: BTreeMap<String, Value>,
}

impl Session {
    /// Note a request that is about to be sent. A registration counts from now on, unless the daemon refuses it, so
    /// that losing its answer cannot leave the client as the owner.
    pub fn sending(&mut self, method: &str, params: &Value) -> Option<Effect> {
        let (method, params) = match ACTIONS.iter().find(|(action, _)| params["action"] == *action) {
            Some((_, command)) if method == "host_bridge_action" => (*command, &params["params"]),
            _ => (method, params),
        };
        match method {
            REGISTER if !self.registrations.contains(params) => {
                self.registrations.push(params.clone());
                Some(Effect::Register(params.clone()))
            }
            SUBSCRIBE => Some(Effect::Subscribe(place(params))),
            "agent_memory_unsubscribe" => Some(Effect::Unsubscribe),
            "project_memory_close" => Some(Effect::Close(place(params))),
            "project_memory_list" => None,
            _ => method.starts_with("project_memory_").then(|| Effect::Open(place(params))),
        }
    }

    /// Note the daemon's answer.
    pub fn answered(&mut self, effect: Effect, answer: &Result<Value>) {
        match (effect, answer) {
            (Effect::Register(params), Err(_)) => self.registrations.retain(|each| *each != params),
            (Effect::Subscribe(mut place), Ok(result)) => {
                place["since"] = result["clock"].clone();
                self.subscriptions.insert(result["subscription"].to_string(), place);
            }
            (Effect::Unsubscribe, Ok(result)) => drop(self.subscriptions.remove(&result["subscription"].to_string())),
            (Effect::Open(place), Ok(_)) => drop(self.projects.insert(place.to_string(), place)),
            (Effect::Close(place), Ok(_)) => drop(self.projects.remove(&place.to_string())),
            _ => {}
        }
    }

    pub fn heard(&mut self, notification: Notification) {
        if notification.method == CHANGED
            && let Some(params) = self.subscriptions.get_mut(&notification.params["subscription"].to_string())
        {
            params["since"] = notification.params["clock"].clone();
        }
        self.tell(notification);
    }

    /// Say that a subscription could not go on from its clock.
    pub fn reset(&mut self, subscribed: &Value) {
        let (id, clock, scope) = (&subscribed["subscription"], &subscribed["clock"], &subscribed["memoryScope"]);
        let params = json!({"subscription": id, "clock": clock, "memoryScope": scope, "change": "reset", "ids": []});
        self.tell(Notification { method: CHANGED.into(), params });
    }

    /// The requests that bring back the open projects and the subscriptions.
    pub fn watches(&self) -> Vec<(&'static str, Value)> {
        let projects = self.projects.values().map(|params| ("project_memory_open", params.clone()));
        projects.chain(self.subscriptions.values().map(|params| (SUBSCRIBE, params.clone()))).collect()
    }

    fn tell(&mut self, notification: Notification) {
        self.listeners.retain(|listener| listener.send(notification.clone()).is_ok());
    }
}

fn place(params: &Value) -> Value {
    let named = PLACE.iter().filter(|name| !params[name].is_null());
    named.map(|name| (name.to_string(), params[name].clone())).collect::<Map<_, _>>().into()
}
