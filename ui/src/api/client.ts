import { withQuery } from "../routing/address";
import type { paths } from "./schema.gen";

export type GetRoute = { [R in keyof paths]: paths[R] extends { get: object } ? R : never }[keyof paths];
type PostRoute = { [R in keyof paths]: paths[R] extends { post: object } ? R : never }[keyof paths];
type Body<Operation> = Operation extends { responses: { 200: { content: { "application/json": infer B } } } }
  ? B
  : never;

export type ParametersOf<R extends GetRoute> = paths[R]["get"]["parameters"];
export type BodyOf<R extends GetRoute> = Body<paths[R]["get"]>;

/** A refusal is an answer too. Only a server that is lost makes a call throw. */
export type Answer<T> = { data: T; refusal?: never } | { data?: never; refusal: Refusal };
export interface Refusal {
  status: number;
  message: string;
}

const READ_TIMEOUT_MS = 10_000;
/** What a proxy says when the scheduler is gone, and the scheduler while it starts or stops. */
const LOST_STATUSES = [502, 503, 504];

/** Relative, so that it works under any path prefix. */
export function urlOf<R extends GetRoute>(route: R, parameters: ParametersOf<R>): string {
  const { path = {}, query = {} } = parameters as Record<string, Record<string, string | number> | undefined>;
  const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name] ?? ""));
  return withQuery(`.${filled}`, query);
}

async function answerOf<T>(response: Response): Promise<Answer<T>> {
  if (response.ok) return { data: (await response.json()) as T };
  const { status } = response;
  if (LOST_STATUSES.includes(status)) throw new Error(`HTTP ${status}`);
  // A proxy's refusal is not in our format.
  const error = (await response.json().catch(() => null)) as { message?: string } | null;
  return { refusal: { status, message: error?.message ?? `The server answered with HTTP ${status}.` } };
}

export async function get<T>(url: string): Promise<Answer<T>> {
  return answerOf(await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(READ_TIMEOUT_MS) }));
}

export async function postFile<R extends PostRoute>(route: R, text: string): Promise<Answer<Body<paths[R]["post"]>>> {
  const headers = { "Content-Type": "application/yaml" };
  return answerOf(await fetch(`.${route}`, { method: "POST", headers, body: text }));
}
