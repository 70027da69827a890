import { expect, test } from "vitest";
import { textOf } from "./draft";
import { describeBeside } from "./excess";

test("the editor opens a refused text, until the user chooses another", () => {
  expect(textOf({ source: "latest" }, "in force", "refused")).toBe("refused");
  expect(textOf({ source: "latest" }, "in force", undefined)).toBe("in force");
  expect(textOf({ source: "inForce" }, "in force", "refused")).toBe("in force");
  expect(textOf({ source: "user", text: "" }, "in force", "refused")).toBe("");
});

test("use over a limit never reads the same as the limit", () => {
  expect(describeBeside("memory", 2 ** 31, 2 ** 30)).toBe("2Gi");
  expect(describeBeside("memory", 2 ** 30 + 1, 2 ** 30)).toBe("1,073,741,825 bytes");
});
