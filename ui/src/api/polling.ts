import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { get, urlOf, type Answer, type BodyOf, type GetRoute, type ParametersOf } from "./client";

const POLL_MS = 2000;

/** For what costs the engine time. */
export const SLOW_POLL_MS = 5000;

// The next poll is the retry. A scheduler on loopback answers even when the browser believes that it is offline.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always", gcTime: 30_000 },
    mutations: { networkMode: "always" },
  },
});

interface Options {
  everyMs?: number;
  /** Its failure does not mean that the server is lost. */
  optional?: boolean;
}

/**
 * The latest answer of a route, or undefined before the first. It outlasts a lost server, and a change of parameters
 * until the new answer comes. A hidden tab does not poll.
 */
export function usePolled<R extends GetRoute>(
  route: R,
  parameters: ParametersOf<R>,
  { everyMs = POLL_MS, optional = false }: Options = {},
): Answer<BodyOf<R>> | undefined {
  const url = urlOf(route, parameters);
  return useQuery({
    queryKey: [url],
    queryFn: () => get<BodyOf<R>>(url),
    refetchInterval: everyMs,
    staleTime: everyMs,
    placeholderData: keepPreviousData,
    meta: { optional },
  }).data;
}

const cache = queryClient.getQueryCache();
const subscribe = (notify: () => void) => cache.subscribe(() => queueMicrotask(notify));

function lostSince(): number | undefined {
  const failing = cache
    .findAll({ type: "active" })
    .filter(({ state, meta }) => meta?.optional === false && state.errorUpdatedAt > state.dataUpdatedAt);
  return failing.length > 0 ? Math.max(...failing.map(({ state }) => state.dataUpdatedAt)) : undefined;
}

/** While some poll on this page fails: when one of those last succeeded, or 0 if none ever did. */
export function useLostSince(): number | undefined {
  return useSyncExternalStore(subscribe, lostSince);
}
