"""Where a model that ships ONNX keeps its graph and its settings."""

GRAPHS = ("onnx/model.onnx", "model.onnx")
CONFIG = "config.json"
LIMITS = "sentence_bert_config.json"
POOLING = "1_Pooling/config.json"
PROMPTS = "config_sentence_transformers.json"


def graph_data(graph: str) -> list[str]:
    """The names under which exporters keep the weights of a large graph."""
    return [f"{graph}_data", f"{graph}.data"]
