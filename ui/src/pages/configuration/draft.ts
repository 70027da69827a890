import { useState } from "react";

/** What the editor holds: a text of the scheduler's, which it follows, or the user's own. */
export type Draft = { source: "latest" | "inForce" } | { source: "user"; text: string };

const LATEST: Draft = { source: "latest" };

/** Outlives the page, so that a look at a queue does not lose the edits. */
let kept: Draft = LATEST;

/** Makes the editor open what the ConfigMaps hold. Undo then brings the user's draft back. */
export function openLatestNext(): void {
  kept = LATEST;
}

export function useDraft(): [Draft, (draft: Draft) => void] {
  const [draft, setDraft] = useState(kept);
  return [
    draft,
    (changed) => {
      kept = changed;
      setDraft(changed);
    },
  ];
}

export function textOf(draft: Draft, inForce: string, refused: string | undefined): string {
  if (draft.source === "user") return draft.text;
  return draft.source === "latest" ? (refused ?? inForce) : inForce;
}
