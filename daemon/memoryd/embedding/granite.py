"""Facts about the default model at its pinned revision. The checksums make sure that they hold."""

REVISION = "d0638e6c9b1f30388df3fd3187951b547c422883"
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
SHA256 = {
    WEIGHTS: "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be",
    TOKENIZER: "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f",
}

WIDTH = 384
LAYERS = 12
HEADS = 12
# Every third layer attends to the whole text, and the others to this many tokens on either side.
GLOBAL_EVERY = 3
LOCAL_REACH = 64
ROPE_THETA = {"global": 150_000.0, "local": 160_000.0}
# The model takes far more, but no chunk is longer than this.
MAX_TOKENS = 512
