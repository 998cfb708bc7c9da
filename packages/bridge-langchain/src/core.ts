// The part that needs only @langchain/core.
export { fromLangChainModel, type LangChainModelOptions } from "./model.ts";
export { fromLangGraphSaver } from "./saver.ts";
export type { LangGraphSaver } from "./saver-entries.ts";
export { fromLangChainTool, type LangChainTool, type LangChainToolOptions } from "./tool.ts";
