//! Passes commands through, as an app does for its front end: `cargo run --example relay -- '{"clientId": "app"}'`.
//!
//! Each line of input is `{"method", "params"}`. Each line of output is a notification, or an answer with the
//! milliseconds that it took.

use memoryd_client::{Client, Options};
use serde_json::{Value, json};
use std::time::Instant;
use std::{env, io, thread};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let given: Value = serde_json::from_str(&env::args().nth(1).unwrap_or("{}".into()))?;
    let text = |name: &str| given[name].as_str().map(String::from);
    let client = Client::new(Options { client_id: text("clientId"), app_id: text("appId"), ..Options::default() })?;

    let notifications = client.notifications();
    thread::spawn(move || notifications.iter().for_each(|notification| println!("{}", json!(notification))));

    for line in io::stdin().lines() {
        let mut request: Value = serde_json::from_str(&line?)?;
        let params = request["params"].take();
        let began = Instant::now();
        let answer = client.invoke(request["method"].as_str().ok_or("a line needs a `method`")?, params);
        let ms = began.elapsed().as_secs_f64() * 1000.0;
        match answer {
            Ok(result) => println!("{}", json!({"result": result, "ms": ms})),
            Err(error) => println!("{}", json!({"error": error, "ms": ms})),
        }
    }
    Ok(())
}
