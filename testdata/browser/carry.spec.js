import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { carry } from "../../abi/bridge/carry.js";

test("the bridge carries regions as the host does", () => {
  const cases = JSON.parse(readFileSync(new URL("../../abi/testdata/carry.json", import.meta.url), "utf8"));
  for (const { name, moves, region, carried } of cases) expect(carry([region], moves), name).toEqual(carried);
});
