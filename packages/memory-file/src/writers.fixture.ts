import { execFile } from "node:child_process";
import { promisify } from "node:util";

// The storage is never closed: a process that has nothing left to do must end by itself.
const WRITER = `
const [factory, options, writer] = process.argv.slice(1);
const storage = (await import("./dist/index.js"))[factory](JSON.parse(options));
for (let count = 0; count < 5; ) {
  const memory = await storage.reload();
  memory.facts.push({ id: writer + "-" + count, content: "true" });
  if (await storage.save(memory)) count++;
}`;

/** Twenty processes each save five facts, through the factory that the built package in `cwd` exports. */
export async function writeFromTwentyProcesses(cwd: string, factory: string, options: object): Promise<void> {
  const args = ["--input-type=module", "-e", WRITER, factory, JSON.stringify(options)];
  const writers = Array.from({ length: 20 }, (_, n) =>
    promisify(execFile)(process.execPath, [...args, `${n}`], { cwd }),
  );
  await Promise.all(writers);
}
