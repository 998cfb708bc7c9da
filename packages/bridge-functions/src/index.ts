export { type CallOptions, type Guard, type GuardOptions, guard, type PausedError } from "./guard.ts";
