import { expect, test } from "vitest";
import { memberSlots } from "./memberSlots";

test("parts fill the slots in order, and surplus members add none", () => {
  expect(
    memberSlots(4, [
      ["borrowed", 0],
      ["used", 2],
      ["pending", 1],
    ]),
  ).toEqual(["used", "used", "pending", undefined]);
  expect(memberSlots(2, [["used", 5]])).toEqual(["used", "used"]);
});

test("a large gang that lacks one member does not look whole", () => {
  const slots = memberSlots(1000, [["used", 999]]);
  expect(slots).toHaveLength(40);
  expect(slots.slice(-2)).toEqual(["used", undefined]);
});
