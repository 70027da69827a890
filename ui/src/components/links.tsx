import { mayOpen, useViewer } from "../api/viewer";
import { href } from "../routing/address";

const none = <span className="faint">–</span>;

export function QueueLink({ path, isAbsent }: { path: string | undefined; isAbsent?: boolean | undefined }) {
  if (isAbsent) return path;
  return path ? <a href={href("queues", path)}>{path}</a> : none;
}

export function ApplicationLink({ id }: { id: string | undefined }) {
  return id ? <a href={href("applications", id)}>{id}</a> : none;
}

export function NodeLink({ name }: { name: string | undefined }) {
  const viewer = useViewer();
  if (!name) return none;
  return mayOpen(viewer, "nodes") ? <a href={href("nodes", name)}>{name}</a> : name;
}

/** Leads to the applications of a user or group. */
export function AccountLink({ kind = "user", name }: { kind?: "user" | "group"; name: string | undefined }) {
  return name ? <a href={href("applications", undefined, { [kind]: name })}>{name}</a> : none;
}
