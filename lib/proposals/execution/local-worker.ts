import { singleton } from '@/lib/base/singleton';

/** The worker in this process. Handing it work directly spares a trip through the queue. */
export type LocalWorker = {
  execute: (workspaceId: string, proposalId: string) => void;
  /** Takes on an attempt that has been claimed already, so that stopping waits for it. */
  carry: (proposalId: string, work: (stopping: AbortSignal) => Promise<void>) => void;
};

/** Runs the transaction that takes up a piece of work, once the worker has room for it. */
export type InTurn = <T>(takeUp: () => Promise<T>) => Promise<T>;

export const atOnce: InTurn = (takeUp) => takeUp();

const holder = singleton<{ worker?: LocalWorker }>('local worker', () => ({}));

/** Undefined under `--no-worker`, and once the process has begun to stop. */
export function localWorker(): LocalWorker | undefined {
  return holder.worker;
}

export function setLocalWorker(worker: LocalWorker | undefined): void {
  holder.worker = worker;
}
