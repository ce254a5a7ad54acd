"""The local server and its page: requests in, results out. FastAPI and uvicorn are an extra."""
