import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { shopApi } from './api';
import type { ShopState } from './ledger';
import { shopPage } from './page';

export type ShopOptions = {
  state: ShopState;
  /** The API's credential. Only the gate is given it. */
  token: string;
  /** Used if it is free. */
  port?: number;
  /** Called after each write and before its reply. */
  onChange?: () => void;
};

export type Shop = { url: string; port: number; stop: () => Promise<void> };

/** Serves the sample shop on loopback: a page for visitors at `/`, and its API. */
export async function startShop({ state, token, port: wanted = 0, onChange = () => {} }: ShopOptions): Promise<Shop> {
  const app = new Hono().get('/', (c) => c.html(shopPage(state))).route('/', shopApi(state, token, onChange));
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const listen = (port: number): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(wanted).catch(() => listen(0));

  const { port } = server.address() as AddressInfo;
  const stop = async (): Promise<void> => {
    server.close().closeAllConnections();
    await once(server, 'close');
  };
  return { url: `http://127.0.0.1:${port}`, port, stop };
}
