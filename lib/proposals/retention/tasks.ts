import type { Tasks } from '@/lib/jobs/tasks';
import { purgeDue } from './purge';

export const retentionTasks: Tasks = {
  handlers: [],
  routines: [{ name: 'retention', everyMs: 300_000, run: purgeDue }],
};
