// What `tillerkit run` does, as a LangChain.js script: one turn with one tool, stored in SQLite.
import module from "node:module";

module.enableCompileCache();
const [{ createAgent, tool }, { ChatOpenAICompletions }, { SqliteSaver }, { z }] = await Promise.all([
  import("langchain"),
  import("@langchain/openai"),
  import("@langchain/langgraph-checkpoint-sqlite"),
  import("zod"),
]);

const [baseURL, path, prompt] = process.argv.slice(2);
const schema = z.object({ a: z.number(), b: z.number() });
const agent = createAgent({
  model: new ChatOpenAICompletions({ model: "bench", apiKey: "none", streaming: true, configuration: { baseURL } }),
  tools: [tool(({ a, b }) => a + b, { name: "add", description: "Adds.", schema })],
  checkpointer: SqliteSaver.fromConnString(path),
});
const config = { configurable: { thread_id: crypto.randomUUID() }, streamMode: "messages" };
for await (const [chunk] of await agent.stream({ messages: prompt }, config)) process.stdout.write(chunk.content);
