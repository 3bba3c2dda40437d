import type { Tasks } from '@/lib/jobs/tasks';
import { sealDue } from './seal';

export const auditTasks: Tasks = { handlers: [], routines: [{ name: 'seal', everyMs: 500, run: sealDue }] };
