export type { Check, StoreFactory, StoreSuiteOptions, SuiteOptions } from "./conformance/check.ts";
export { checkpointerConformance } from "./conformance/checkpointer.ts";
export { memoryConformance } from "./conformance/memory.ts";
export { type MiddlewareSuiteOptions, middlewareConformance } from "./conformance/middleware.ts";
export { type SandboxSuiteOptions, sandboxConformance } from "./conformance/sandbox.ts";
