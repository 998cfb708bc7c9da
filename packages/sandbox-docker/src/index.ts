export { type DockerSandboxOptions, optionsSchema } from "./options.ts";
export { dockerSandbox } from "./provider.ts";
