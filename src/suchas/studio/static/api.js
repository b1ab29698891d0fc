// Calls to the server. Addresses are relative, so they carry this run's token.

const GONE = "The studio is not running. Start it again and open its new address; your labels are saved.";

// The server keeps each tab's changes for Undo, so the tab's name has to outlast a reload.
const tab = (sessionStorage.tab ??= crypto.randomUUID());

export async function call(path, given = {}, options = {}) {
  const response = await fetch(`${path}?${new URLSearchParams({ ...given, tab })}`, options).catch(
    () => null,
  );
  if (!response || response.status === 403) throw new Error(GONE);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const content = (response) => (response.status === 204 ? null : response.json());

export const get = (path, given) => call(path, given).then(content);

export const post = (path, body = null, given = {}) =>
  call(path, given, { method: "POST", body: JSON.stringify(body) }).then(content);
