"""What `scripts/generate` writes: the reference pages, the JSON Schema, and the types of the Node and Rust clients."""
