import { afterEach, expect, test, vi } from "vitest";
import { get } from "./client";

function reply(status: number, body: string) {
  vi.stubGlobal("fetch", () => Promise.resolve(new Response(body, { status })));
  return get("./api/v1/queues");
}

afterEach(() => vi.unstubAllGlobals());

test.each([500, 502, 404, 401, 200])("a proxy's page with the status %i is no answer", async (status) => {
  await expect(reply(status, "<html><h1>Sorry</h1></html>")).rejects.toThrow(`HTTP ${status}`);
});

test("nor is a proxy's JSON", async () => {
  await expect(reply(404, '{"message": "no Route matched"}')).rejects.toThrow("HTTP 404");
});

test.each([429, 500, 503])("the scheduler's own %i passes, so it does not replace the data", async (status) => {
  await expect(reply(status, `{"status_code": ${status}, "message": "later"}`)).rejects.toThrow("later");
});

test("a refusal by the scheduler or the API server is an answer", async () => {
  const [gone, forbidden] = ['{"status_code": 404, "message": "gone"}', '{"kind": "Status", "message": "no"}'];
  expect(await reply(404, gone)).toEqual({ refusal: { status: 404, message: "gone" } });
  expect(await reply(403, forbidden)).toEqual({ refusal: { status: 403, message: "no" } });
});
