export { type WebPage, webFetch } from "./fetch.ts";
export { fetchOptionsSchema, searchOptionsSchema, type WebFetchOptions, type WebSearchOptions } from "./options.ts";
export type { SearchResult } from "./providers.ts";
export { webSearch } from "./search.ts";
