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
const POST_TIMEOUT_MS = 120_000;
const TOO_MANY_REQUESTS = 429;

/** Relative, so that it works under any path prefix. */
export function urlOf<R extends GetRoute>(route: R, parameters: ParametersOf<R>): string {
  const { path = {}, query = {} } = parameters as Record<string, Record<string, string | number> | undefined>;
  const filled = route.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name] ?? ""));
  return withQuery(`.${filled}`, query);
}

/** The message of an error from the scheduler, or from the API server in front of it. A proxy's has another form. */
function messageIn(body: unknown): string | undefined {
  const { status_code, kind, message } = (body ?? {}) as { status_code?: number; kind?: string; message?: string };
  return status_code !== undefined || kind === "Status" ? message : undefined;
}

/** What the server at the page's address sent in place of an answer. */
export class UnusableReply extends Error {}

/** Undefined if the body is not JSON. A body that is cut off or late throws, as a lost server does. */
async function bodyOf(response: Response): Promise<unknown> {
  const text = await response.text();
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function unusable(status: number, message: string | undefined): UnusableReply {
  return new UnusableReply(message ? `HTTP ${status}: ${message}` : `HTTP ${status}, and not from the scheduler`);
}

/** Only a lasting refusal is an answer. Any other error throws, so that the page keeps the data that it has. */
export async function get<T>(url: string): Promise<Answer<T>> {
  const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(READ_TIMEOUT_MS) });
  const { ok, status } = response;
  const body = await bodyOf(response);
  if (ok && body !== undefined) return { data: body as T };
  const message = messageIn(body);
  if (message === undefined || status >= 500 || status === TOO_MANY_REQUESTS) throw unusable(status, message);
  return { refusal: { status, message } };
}

/** A proxy's refusal, as of a file that is too large for it, is an answer here. */
export async function postFile<R extends PostRoute>(route: R, text: string): Promise<Answer<Body<paths[R]["post"]>>> {
  const headers = { "Content-Type": "application/yaml" };
  const signal = AbortSignal.timeout(POST_TIMEOUT_MS);
  const response = await fetch(`.${route}`, { method: "POST", headers, body: text, signal });
  const { ok, status } = response;
  const body = await bodyOf(response);
  if (ok && body !== undefined) return { data: body as Body<paths[R]["post"]> };
  const message = messageIn(body);
  if (ok || status >= 500) throw unusable(status, message);
  return { refusal: { status, message: message ?? `The server answered with HTTP ${status}.` } };
}
