import type { Tasks } from '@/lib/jobs/tasks';
import { endLapsedSupport } from './members/end-support';

export const workspaceTasks: Tasks = {
  handlers: [],
  routines: [{ name: 'end support', everyMs: 5000, run: endLapsedSupport }],
};
