export { type AiSdkModel, aiSdkModel, isAiSdkModel } from "./model.ts";
export { type AiSdkModelOptions, optionsSchema, type ProviderModelOptions } from "./options.ts";
export { providerModel } from "./providers.ts";
export { type AiSdkTool, type AiSdkToolsOptions, aiSdkTools, toolContextOf } from "./tools.ts";
