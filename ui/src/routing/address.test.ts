import { expect, test } from "vitest";
import { href, parseAddress } from "./address";

test.each(["team/job 1", "a?b=c&d#e", "100%", "a+b", "日本語", "%2F"])("%s survives a link", (text) => {
  const { page, subject, query } = parseAddress(href("applications", text, { search: text }));
  expect([page, subject, query.get("search")]).toEqual(["applications", text, text]);
});

test("empty parameters are left out", () => {
  expect(href("events", undefined, { search: "", kind: undefined, before: 0 })).toBe("#/events?before=0");
});

test.each([
  ["", "", undefined],
  ["#/nodes/", "nodes", undefined],
  ["#/applications/team/100%", "applications", "team/100%"],
  ["#/dashboard", "", undefined],
  ["#/status", "", undefined],
  ["#/queues-v2", "queues", undefined],
  ["#/applications?partition=default&queue=root.a&applicationId=job-1", "applications", "job-1"],
])("%s is understood", (hash, page, subject) => {
  expect(parseAddress(hash)).toMatchObject({ page, subject });
});
