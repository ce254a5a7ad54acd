// Talking to the server.

// The token arrives after the "#", and is taken out of the address and the history at once.
export function takeToken() {
  if (!location.hash.startsWith("#token=")) return;
  localStorage.setItem("token", location.hash.slice("#token=".length));
  history.replaceState(null, "", location.pathname);
}

function address(path, query) {
  const url = new URL(`/api/${path}`, location);
  for (const [name, value] of Object.entries(query)) {
    if (value !== "") url.searchParams.set(name, value);
  }
  return url;
}

/** Resolves to JSON, to a Blob, or to nothing. `body` is an object or FormData. */
export async function request(method, path, query = {}, body = undefined) {
  const token = localStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(address(path, query), { method, headers, body }).catch(() => {
    throw new Error("The server does not answer. Is “tangora serve” still running?");
  });
  if (response.status === 204) return undefined;
  if (response.status === 401) {
    throw new Error("Open the whole address that “tangora serve” printed, with its token.");
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  const content = await (isJson ? response.json() : response.blob());
  if (!response.ok) throw serverError(content.error?.message ?? "the server failed");
  return content;
}

export function serverError(message) {
  return new Error(message[0].toUpperCase() + message.slice(1));
}

export function connect(path, query) {
  const url = address(path, query);
  url.protocol = url.protocol.replace("http", "ws");
  const token = localStorage.getItem("token");
  return new WebSocket(url, token ? ["tangora", `token.${token}`] : ["tangora"]);
}
