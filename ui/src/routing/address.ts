/** What follows the # in the address bar. */
export interface Address {
  page: string;
  /** The queue, application or node that the page is about. */
  subject: string | undefined;
  query: URLSearchParams;
}

export type Query = Record<string, string | number | undefined>;

/** Leaves out the parameters that are empty. */
export function withQuery(path: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value === undefined || value === "" ? [] : [`${encodeURIComponent(key)}=${encodeURIComponent(value)}`],
  );
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

export function href(page: string, subject?: string, query: Query = {}): string {
  return withQuery(subject ? `#/${page}/${encodeURIComponent(subject)}` : `#/${page}`, query);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // typed by hand, with a bare %
  }
}

const YUNIKORN_PAGES = new Map([
  ["dashboard", ""],
  ["status", ""],
  ["error", ""],
  ["queues-v2", "queues"],
]);

export function parseAddress(hash: string): Address {
  const [, page = "", subject = "", search = ""] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const query = new URLSearchParams(search);
  const yunikornApplication = page === "applications" ? query.get("applicationId") : null;
  if (yunikornApplication) return { page, subject: yunikornApplication, query: new URLSearchParams() };
  return { page: YUNIKORN_PAGES.get(page) ?? page, subject: decoded(subject) || undefined, query };
}
