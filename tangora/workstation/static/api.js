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
    if (value !== "" && value != null) url.searchParams.set(name, value);
  }
  return url;
}

/** Resolves to JSON, to a Blob, or to nothing. `body` is an object or FormData. */
export async function request(method, path, query = {}, body = undefined, options = {}) {
  const headers = { Authorization: `Bearer ${localStorage.getItem("token")}` };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const unanswered = () => {
    const error = new Error("The server does not answer. Is Tangora still running?");
    throw Object.assign(error, { isOffline: true });
  };
  const url = address(path, query);
  const response = await fetch(url, { method, headers, body, ...options }).catch(unanswered);
  if (response.status === 204) return undefined;
  if (response.status === 401) {
    const error = new Error("Open the whole address that Tangora printed when it started.");
    throw Object.assign(error, { isOffline: true });
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  const content = await (isJson ? response.json() : response.blob()).catch(unanswered);
  if (response.ok) return content;
  const error = serverError(content.error?.message ?? "the server failed");
  throw Object.assign(error, { isOutdated: response.status === 409 });
}

export function serverError(message) {
  return new Error(message[0].toUpperCase() + message.slice(1).replace(/\.?$/, "."));
}

export function connect(path, query) {
  const url = address(path, query);
  url.protocol = url.protocol.replace("http", "ws");
  const token = localStorage.getItem("token");
  return new WebSocket(url, token ? ["tangora", `token.${token}`] : ["tangora"]);
}
