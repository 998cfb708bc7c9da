export { type QueuedRunsOptions, queuedRuns } from "./queued-runs.ts";
export { startWorker, type Worker, type WorkerOptions } from "./worker.ts";
