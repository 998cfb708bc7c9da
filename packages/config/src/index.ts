export { configJsonSchema } from "./json-schema.ts";
export { type LoadedAgent, loadAgent } from "./load.ts";
export { loadEnvironment, type Overrides } from "./loading.ts";
export type { ConfigError, Problem } from "./problems.ts";
export type { LoadedSandbox } from "./sandbox.ts";
export type { ServerSection } from "./serving.ts";
export { loadStores, type Stores } from "./stores.ts";
export { type WatchedAgent, type WatchOptions, watchAgent } from "./watch.ts";
