//! Stores a memory as a confined client, hears of it, and finds it: `cargo run --example remember`.

use memoryd_client::protocol::{Event, IndexParams, SearchParams, SubscribeParams};
use memoryd_client::{Client, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let client = Client::connect(Options { client_id: Some("rust-example".into()), ..Options::default() })?;
    let notifications = client.notifications();
    client.agent_memory_subscribe(&SubscribeParams::default())?;

    let memory = IndexParams { id: Some("deploys".into()), ..IndexParams::new("Deploys go out on Tuesdays") };
    client.agent_memory_index(&memory)?;
    let found = client.agent_memory_search(&SearchParams { query: Some("deploys".into()), ..Default::default() })?;
    for hit in found.results {
        println!("found in {}: {}", hit.memory_scope, hit.content);
    }

    client.invoke("agent_memory_delete", serde_json::json!({"id": "deploys"}))?;
    for notification in notifications.iter().take(2) {
        if let Some(Event::AgentMemoryChanged(changed)) = notification.event() {
            println!("{:?}: {:?}", changed.change, changed.ids);
        }
    }
    Ok(())
}
