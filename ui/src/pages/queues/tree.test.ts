import { expect, test } from "vitest";
import { treeRows } from "./tree";

const SIGNS = { blank: " ", passes: "│", forks: "├", ends: "└" };
const drawn = (...paths: string[]) =>
  treeRows(paths.map((path) => ({ path }))).map(({ guides, label }) => guides.map((g) => SIGNS[g]).join("") + label);

test("a whole tree", () => {
  expect(drawn("root", "root.a", "root.a.x", "root.a.y", "root.b", "root.b.z")).toEqual([
    "root",
    "├a",
    "│├x",
    "│└y",
    "└b",
    " └z",
  ]);
});

test("a queue whose parent is not listed shows its whole path", () => {
  expect(drawn("root.a.y", "root.b", "root.b.z")).toEqual(["root.a.y", "root.b", "└z"]);
});
