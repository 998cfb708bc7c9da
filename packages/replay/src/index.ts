export { assertReplays } from "./assert.ts";
export { readRecordings } from "./files.ts";
export { fromOpenAI } from "./openai.ts";
export { exportThread, type Recording } from "./recording.ts";
export { type ReplayOptions, replay } from "./replay.ts";
export { type Divergence, type Report, renderReport } from "./report.ts";
