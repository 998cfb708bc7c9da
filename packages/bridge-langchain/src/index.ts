export * from "./core.ts";
export { type LangChainMiddlewareOptions, toLangChainMiddleware } from "./middleware.ts";
