import { useMemo, useSyncExternalStore } from "react";
import { href, parseAddress, type Address, type Query } from "./address";

export const PAGE_SIZE = 50;

function subscribe(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export function useAddress(): Address {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => parseAddress(hash), [hash]);
}

export function useParameter(name: string): string | undefined {
  return useAddress().query.get(name) || undefined;
}

/** A parameter that is one of the keys of `choices`. Any other value counts as none. */
export function useChoice<T extends string>(name: string, choices: Record<T, string>): T | undefined {
  const value = useParameter(name);
  return value !== undefined && Object.hasOwn(choices, value) ? (value as T) : undefined;
}

export function useWholeNumber(name: string): number | undefined {
  const value = useParameter(name);
  return value !== undefined && /^\d{1,15}$/.test(value) ? Number(value) : undefined;
}

/** The parameters that all lists share, as the server takes them. */
export function useListQuery(): { search: string | undefined; offset: number; limit: number } {
  const page = useWholeNumber("page") || 1;
  return { search: useParameter("search"), offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE };
}

/** Changes parameters of this view. A list goes back to its first page unless the change names one. */
export function changeQuery(changes: Query, { replace = false } = {}): void {
  const { page, subject, query } = parseAddress(location.hash);
  const target = href(page, subject, { ...Object.fromEntries(query), page: undefined, ...changes });
  if (replace) history.replaceState(null, "", target);
  else history.pushState(null, "", target);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
