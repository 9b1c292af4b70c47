// Addresses, and talking to the server.

/** Values that are empty are left out, and lists are repeated. */
export function address(path, parameters = {}) {
  const pairs = Object.entries(parameters)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value != null && value !== "" && value !== false);
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export function moment(programme, time) {
  return address(`/watch/${programme}`, { t: time ? Math.ceil(time * 100) / 100 : null });
}

export function alike(programme, time) {
  return address("/similar", { like: `${programme}@${time.toFixed(2)}` });
}

export async function request(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The archive does not answer. Check that `newsface serve` is still running.");
  }
  if (response.ok) return response;
  const failure = await response.json().catch(() => ({}));
  throw new Error(failure.detail ?? `The server failed (${response.status}). Its log says why.`);
}

export async function get(path, parameters) {
  return (await request(address(`/api/${path}`, parameters))).json();
}

export async function send(path, body = {}, method = "POST") {
  const headers = { "Content-Type": "application/json" };
  const response = await request(`/api/${path}`, { method, headers, body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}
