import type { Connector } from './connector';
import { httpConnector } from './http/connector';
import type { ConnectionKind } from './shapes';

export const connectors = { http: httpConnector } as Record<ConnectionKind, Connector>;
