// What is typed for each agent, kept across a reload. Drafts belong to one tab, and go when it is closed.

const storageKey = (agentId) => `draft-${agentId}`;

/** `inDoubt` says that it was posted, and that no answer came. */
export function loadDraft(agentId) {
  try {
    const { draft, inDoubt } = JSON.parse(sessionStorage.getItem(storageKey(agentId)));
    return { draft: String(draft), inDoubt };
  } catch {
    return { draft: "", inDoubt: false };
  }
}

export function saveDraft(agentId, { draft, inDoubt }) {
  try {
    // Removed first, so that a draft too long to store does not leave an older draft behind.
    sessionStorage.removeItem(storageKey(agentId));
    if (draft) sessionStorage.setItem(storageKey(agentId), JSON.stringify({ draft, inDoubt }));
  } catch {
    // Storage is full or forbidden: the draft is still in the box.
  }
}
