// An MCP server whose one tool answers with the trace context that it was sent.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

const server = new McpServer({ name: "echo", version: "1.0.0" });
server.registerTool("traceparent", { description: "Echoes the trace context" }, (context) => ({
  content: [{ type: "text", text: String(context.mcpReq._meta?.traceparent) }],
}));
await server.connect(new StdioServerTransport());
