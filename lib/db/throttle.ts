import { RateLimiterPostgres, type RateLimiterRes } from 'rate-limiter-flexible';
import { database } from './database';
import { refuseInsideTransaction } from './transaction';

export type Allowance = { count: number; perSeconds: number };

function limiter({ count, perSeconds }: Allowance): RateLimiterPostgres {
  refuseInsideTransaction('A throttle');
  return new RateLimiterPostgres({
    storeClient: database().pool,
    storeType: 'pool',
    tableName: 'throttles',
    tableCreated: true,
    clearExpiredByTimeout: false,
    keyPrefix: '',
    points: count,
    duration: perSeconds,
  });
}

/** Counts one use of `key`, across all instances. Returns the seconds to wait, or 0 if the use is allowed. */
export async function throttle(key: string, allowance: Allowance): Promise<number> {
  try {
    await limiter(allowance).consume(key);
    return 0;
  } catch (refusal) {
    if (refusal instanceof Error) throw refusal;
    return Math.max(1, Math.ceil((refusal as RateLimiterRes).msBeforeNext / 1000));
  }
}

export async function resetThrottle(key: string): Promise<void> {
  await limiter({ count: 1, perSeconds: 1 }).delete(key);
}

export async function clearSpentThrottles(): Promise<void> {
  await database().pool.query('DELETE FROM throttles WHERE expire < $1', [Date.now()]);
}
