/** The lines left of a name: │ passes by, ├ forks, └ ends. */
export type Guide = "blank" | "passes" | "forks" | "ends";

export interface TreeRow<Queue> {
  queue: Queue;
  /** Its own name, or its whole path if its parent is not listed, as in a search or on a later page. */
  label: string;
  guides: Guide[];
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf(".")));
}

/** Draws queues as a tree. Each parent comes before its children. */
export function treeRows<Queue extends { path: string }>(queues: Queue[]): TreeRow<Queue>[] {
  const lastChild = new Map(queues.map(({ path }) => [parentOf(path), path]));
  const guidesBelow = new Map<string, Guide[]>();
  return queues.map((queue) => {
    const parent = parentOf(queue.path);
    const inherited = guidesBelow.get(parent);
    const last = lastChild.get(parent) === queue.path;
    guidesBelow.set(queue.path, inherited ? [...inherited, last ? "blank" : "passes"] : []);
    if (!inherited) return { queue, label: queue.path, guides: [] };
    return { queue, label: queue.path.slice(parent.length + 1), guides: [...inherited, last ? "ends" : "forks"] };
  });
}
