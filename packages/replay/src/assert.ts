import { type Agent, codedError } from "@tillerkit/kernel";
import { readRecordings } from "./files.ts";
import type { Recording } from "./recording.ts";
import { type ReplayOptions, replay } from "./replay.ts";
import { renderReport } from "./report.ts";

/** For any test runner: rejects with the report if the agent would not do what was recorded. */
export async function assertReplays<Context>(
  agent: Agent<Context>,
  source: string | URL | Recording | readonly Recording[],
  options?: ReplayOptions<Context>,
): Promise<void> {
  const recordings = typeof source === "string" || source instanceof URL ? await readRecordings(source) : source;
  const report = await replay(agent, recordings, options);
  if (report.divergences.length > 0) throw codedError("replay_diverged", renderReport(report));
}
