import { createContext, use } from "react";
import type { Api } from "./types";

/** Who is looking. Undefined until the scheduler has said. */
export const Viewer = createContext<Api["Viewer"] | undefined>(undefined);

export function useViewer(): Api["Viewer"] | undefined {
  return use(Viewer);
}

/** Whether the scheduler would answer a page's calls, so that nothing leads to one that it would not. */
export function mayOpen(viewer: Api["Viewer"] | undefined, page: string): boolean {
  if (page === "nodes" || page === "timeline") return viewer?.listsNodes ?? false;
  if (page === "users" || page === "configuration") return viewer?.administrator ?? false;
  return true;
}
