// The secret that goes with every call. Unlike a cookie, storage belongs to one port, so no other server gets it.

const STORAGE_KEY = "panesitter-key";
const keyInUrl = /^#key=([0-9a-f]+)$/.exec(location.hash)?.[1];

if (keyInUrl) {
  history.replaceState(null, "", "/");
  try {
    // The browser's history may offer the address of an earlier sign-in, whose key must not replace a good one.
    const stored = localStorage.getItem(STORAGE_KEY);
    if (!stored || stored === keyInUrl || !(await isRefused(keyInUrl))) localStorage.setItem(STORAGE_KEY, keyInUrl);
  } catch {
    // Where storage is forbidden, the sign-in lasts as long as the page.
  }
}

export async function isRefused(key) {
  const options = { headers: { "Panesitter-Key": key }, signal: AbortSignal.timeout(1000) };
  const response = await fetch("/api/signed-in", options).catch(() => null);
  return response?.status === 401;
}

/** Read each time, so that signing in again in one tab signs in every tab. */
export function pageKey() {
  try {
    return localStorage.getItem(STORAGE_KEY) ?? keyInUrl ?? "none";
  } catch {
    return keyInUrl ?? "none";
  }
}
