import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query";
import { useMemo, useSyncExternalStore } from "react";
import { get, UnusableReply, urlOf, type Answer, type BodyOf, type GetRoute, type ParametersOf } from "./client";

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

/** Asks again, now or when a page next needs the route, however new the last answer is. */
export function refresh<R extends GetRoute>(route: R, parameters: ParametersOf<R>): void {
  void queryClient.invalidateQueries({ queryKey: [urlOf(route, parameters)] });
}

const cache = queryClient.getQueryCache();
const subscribe = (notify: () => void) => cache.subscribe(() => queueMicrotask(notify));

function failingPolls() {
  return cache
    .findAll({ type: "active" })
    .filter(({ state, meta }) => meta?.optional === false && state.errorUpdatedAt > state.dataUpdatedAt);
}

function lostSince(): number | undefined {
  const failing = failingPolls();
  return failing.length > 0 ? Math.max(...failing.map(({ state }) => state.dataUpdatedAt)) : undefined;
}

function unusableReply(): string | undefined {
  return failingPolls().find(({ state }) => state.error instanceof UnusableReply)?.state.error?.message;
}

export interface Loss {
  /** When one of the failing polls last succeeded, or 0 if none ever did. */
  since: number;
  /** What came in place of an answer, if anything did. */
  reply: string | undefined;
}

/** Set while some poll on this page fails. */
export function useLoss(): Loss | undefined {
  const since = useSyncExternalStore(subscribe, lostSince);
  const reply = useSyncExternalStore(subscribe, unusableReply);
  return useMemo(() => (since === undefined ? undefined : { since, reply }), [since, reply]);
}
