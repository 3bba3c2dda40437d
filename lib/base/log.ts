import { type Logger, pino, stdTimeFunctions } from 'pino';
import { singleton } from './singleton';

/** JSON lines on standard error. Log ids and causes, never arguments, keys or a target's data. */
export const log: Logger = singleton('log', () =>
  pino(
    {
      level: process.env.COUNTERSIGN_LOG_LEVEL || 'info',
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    // Once the log's reader has gone, Next would log each failure to log, for ever, and the gate would answer nobody.
    process.stderr.on('error', () => {}),
  ),
);
