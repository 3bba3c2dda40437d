import { openGate } from '@/lib/worker/open-gate';

export async function run(): Promise<void> {
  const { migrations, close } = await openGate();
  await close();
  console.log(migrations.length > 0 ? `Applied ${migrations.join(', ')}` : 'The database is up to date');
}
