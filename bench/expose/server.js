// An MCP server of 100 tools: on stdio, or with a port, over HTTP. There /session keeps sessions, and /stateless none.
import { randomUUID } from 'node:crypto';
import { serve } from '@hono/node-server';
import { McpServer, WebStandardStreamableHTTPServerTransport, createMcpHandler } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const inputSchema = z.object({ id: z.string() });

function hundredTools() {
  const mcp = new McpServer({ name: 'hundred', version: '1' });
  for (let n = 0; n < 100; n++) {
    mcp.registerTool(`get_${n}`, { description: `Gets record ${n}`, inputSchema }, ({ id }) => ({
      content: [{ type: 'text', text: id }],
    }));
  }
  return mcp;
}

const stateless = createMcpHandler(hundredTools);
const sessions = new Map();

async function openSession() {
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => void sessions.set(id, transport),
  });
  await hundredTools().connect(transport);
  return transport;
}

async function fetch(request) {
  if (request.url.endsWith('/stateless')) return stateless.fetch(request);
  const transport = sessions.get(request.headers.get('mcp-session-id')) ?? (await openSession());
  return transport.handleRequest(request);
}

const [port] = process.argv.slice(2);
if (port) serve({ fetch, hostname: '127.0.0.1', port: Number(port) }, () => console.log('ready'));
else await hundredTools().connect(new StdioServerTransport());
