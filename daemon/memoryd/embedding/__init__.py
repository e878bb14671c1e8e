"""Text to vectors: preparing a model, loading it and running it. This file imports nothing, and so costs nothing."""

DEFAULT_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
