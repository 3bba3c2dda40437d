import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  type RequestId,
  StreamableHTTPClientTransport,
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResultResponse,
} from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { agentSettings } from './agent-settings';

/** Passes messages between a client on stdio and a gate's MCP server, unchanged. */
export async function run(options: { url?: string }): Promise<void> {
  const { url, key } = agentSettings(options);
  const client = new StdioServerTransport();
  const gate = new StreamableHTTPClientTransport(new URL('/api/mcp', url), {
    requestInit: { headers: { authorization: `Bearer ${key}` } },
  });
  const unanswered = new Map<RequestId, AbortController>();
  let shookHands = false;

  /** Fails only once the client has gone. */
  const tell = (message: JSONRPCMessage): void => void client.send(message).catch(() => {});

  /** A client on stdio has no other way to learn that its request is lost. */
  const fail = (id: RequestId, cause: string): void => {
    if (!unanswered.delete(id)) return;
    tell({
      jsonrpc: '2.0',
      id,
      error: { code: INTERNAL_ERROR, message: `The gate at ${url} gave no result. ${cause}` },
    });
  };

  client.onmessage = (message: JSONRPCMessage) => {
    if (isJSONRPCRequest(message)) {
      const call = new AbortController();
      unanswered.set(message.id, call);
      const onRequestStreamEnd = (): void =>
        fail(message.id, 'The connection closed. The same call may be sent again.');
      gate
        .send(message, { requestSignal: call.signal, onRequestStreamEnd })
        .catch((error: Error) => fail(message.id, error.message));
    } else if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled') {
      const id = message.params?.requestId as RequestId;
      const call = unanswered.get(id);
      unanswered.delete(id);
      // Revision 2026-07-28 cancels by hanging up. The older one, which began with a handshake, has to say so.
      if (shookHands) gate.send(message).catch((error: Error) => console.error(`countersign: ${error.message}`));
      else call?.abort();
    } else {
      gate.send(message).catch((error: Error) => console.error(`countersign: ${error.message}`));
    }
  };
  gate.onmessage = (message) => {
    const isAnswer = 'id' in message && message.id !== undefined && !isJSONRPCRequest(message);
    // The answer to a request that was cancelled.
    if (isAnswer && !unanswered.delete(message.id!)) return;
    const agreed = isJSONRPCResultResponse(message) && message.result.protocolVersion;
    if (typeof agreed === 'string') {
      gate.setProtocolVersion(agreed);
      shookHands = true;
    }
    tell(message);
  };
  client.onclose = () => void gate.close();
  await Promise.all([gate.start(), client.start()]);
}
