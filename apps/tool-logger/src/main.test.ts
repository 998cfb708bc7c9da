import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("it registers the layer, logs three calls and says that the model is scripted", () => {
  const output = execFileSync(process.execPath, [join(import.meta.dirname, "../dist/main.js")], { encoding: "utf8" });
  expect(output.replace(/ms=\d+/g, "ms=0").split("\n")).toEqual([
    "middleware registered: tool_logger",
    "tool_ok name=list_files ms=0",
    "tool_ok name=read_file ms=0",
    "tool_ok name=count_words ms=0",
    "scripted model: Your to-do list has 3 words.",
    "",
  ]);
});
