import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';

/**
 * Keeps a second process out of the data folder, where it would corrupt the database without a sign. Returns the way
 * to unlock.
 *
 * The holder listens on a socket in the folder. The kernel answers for a process that is stalled and refuses for one
 * that is dead, so there is no time-out to wait for and no process id to mistake. Everyone listens before looking for
 * others: of two that start together, at least one sees the other.
 */
export async function lockFolder(dataDir: string): Promise<() => Promise<void>> {
  const folder = path.resolve(dataDir, 'lock');
  await mkdir(folder, { recursive: true });
  const mine = `${process.pid}-${randomBytes(4).toString('hex')}`;
  const server = net.createServer((socket) => socket.destroy()).unref();
  const unlock = async (): Promise<void> => {
    server.close();
    await rm(path.join(folder, mine), { force: true });
  };

  // A socket's path may have only about 100 bytes, so the folder is reached through a short link.
  const scratch = await mkdtemp(path.join(os.tmpdir(), 'countersign-'));
  const link = path.join(scratch, 'lock');
  try {
    await symlink(folder, link);
    await once(server.listen(path.join(link, mine)), 'listening');
    for (const other of (await readdir(folder)).filter((name) => name !== mine)) {
      if (await isHeld(path.join(link, other))) {
        throw new Error(
          `The data folder ${dataDir} is in use by another Countersign (process ${parseInt(other)}). ` +
            'Stop that one, or choose another COUNTERSIGN_DATA_DIR.',
        );
      }
      await rm(path.join(folder, other), { force: true });
    }
    return unlock;
  } catch (error) {
    await unlock();
    throw error;
  } finally {
    await rm(scratch, { recursive: true });
  }
}

async function isHeld(socketPath: string): Promise<boolean> {
  const socket = net.connect(socketPath);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    // Only these prove that nobody listens.
    return !['ECONNREFUSED', 'ENOENT', 'ENOTSOCK'].includes((error as NodeJS.ErrnoException).code ?? '');
  } finally {
    socket.destroy();
  }
}
