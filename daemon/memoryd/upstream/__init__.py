"""The OpenAI-compatible API that the user configured: reaching it, and adding memory to what is sent there."""
