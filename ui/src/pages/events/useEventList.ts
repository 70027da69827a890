import { useState } from "react";
import { urlOf, type Answer, type ParametersOf } from "../../api/client";
import { queryClient, usePolled } from "../../api/polling";
import type { Api } from "../../api/types";
import { changeQuery, PAGE_SIZE, useParameter, useWholeNumber } from "../../routing/navigation";

const ROUTE = "/api/v1/events";

type Filters = NonNullable<ParametersOf<typeof ROUTE>["query"]>;
type List = Api["EventList"];

export interface EventList {
  /** Undefined while the first answer is awaited, and when `restarted` leaves nothing to show. */
  answer: Answer<List> | undefined;
  paused: boolean;
  /** The events that were paused are of a log that the scheduler no longer has. */
  restarted: boolean;
  /** Undefined while there is nothing to pause at. */
  pause: (() => void) | undefined;
  resume: () => void;
}

/**
 * A pause is a page that ends before an ID, so it has an address too. IDs start again with each scheduler, so the
 * address also names the log's instance.
 */
export function useEventList(filters: Filters): EventList {
  const before = useWholeNumber("before");
  const instance = useParameter("instance");
  const paused = before !== undefined;
  const parameters = { query: { ...filters, limit: PAGE_SIZE, before } };

  // A paused page is read once, since a later answer would lack what the log has dropped meanwhile.
  const isRead = paused && queryClient.getQueryData<Answer<List>>([urlOf(ROUTE, parameters)])?.data !== undefined;
  const answer = usePolled(ROUTE, parameters, isRead ? { everyMs: Infinity } : {});
  const latest = answer?.data;

  const [lastPaused, setLastPaused] = useState<List>();
  const isOfAnotherLog = paused && instance !== undefined && latest !== undefined && latest.instance !== instance;
  if (paused && latest && !isOfAnotherLog && latest !== lastPaused) setLastPaused(latest);
  const shown = isOfAnotherLog || (paused && !answer) ? lastPaused && { data: lastPaused } : answer;

  const newest = latest?.items[0];
  return {
    answer: shown,
    paused,
    restarted: isOfAnotherLog || (!paused && !!latest && !!lastPaused && latest.instance !== lastPaused.instance),
    pause: newest && (() => changeQuery({ before: newest.id + 1, instance: latest.instance })),
    resume: () => changeQuery({ before: undefined, instance: undefined }),
  };
}
