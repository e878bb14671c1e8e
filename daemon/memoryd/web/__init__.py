"""The HTTP listener: the proxy and JSON-RPC for clients with a token, and the owner's page.

Only `listener` and `credentials` are imported at start-up. The rest needs aiohttp, and comes when the listener starts.
"""
