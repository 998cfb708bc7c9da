// For tests outside this package, which cannot import its development dependencies.
export { generateText, jsonSchema, type ModelMessage, stepCountIs } from "ai";
