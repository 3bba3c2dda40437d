import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';

// Below the ports that the system hands out, or another server could be given this one before it is used, or during a
// restart. A random start keeps processes apart.
let next = randomInt(11_000, 24_000);

/**
 * A loopback port that nothing listens on, and that this process has not been given before.
 * @type {() => Promise<number>}
 */
export async function freePort() {
  const port = next++;
  const server = net.createServer();
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}
