"""The HTTP listener: the proxy and JSON-RPC for clients with a token, and the owner's page.

Start-up imports `listener`, `credentials` and `news`. The rest needs aiohttp, and comes when the listener starts.
"""
