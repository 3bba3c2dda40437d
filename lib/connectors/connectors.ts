import type { Connector } from './connector';
import { httpConnector } from './http/connector';
import { mcpConnector } from './mcp/connector';
import { postgresConnector } from './postgres/connector';
import type { ConnectionKind } from './shapes';
import { smtpConnector } from './smtp/connector';

export const connectors: Record<ConnectionKind, Connector> = {
  http: httpConnector,
  postgres: postgresConnector,
  smtp: smtpConnector,
  mcp: mcpConnector,
};
