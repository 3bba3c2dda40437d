// A workflow that says it is pending, waits in `recv`, and then runs a step.
import { DBOS } from '@dbos-inc/dbos-sdk';
import { serve } from '../contenders/contender';
import { postToCounter } from '../contenders/post';

await serve(async ({ databaseUrl, counterUrl }) => {
  const gated = DBOS.registerWorkflow(
    async (name: string, payload: string): Promise<string> => {
      await DBOS.setEvent('status', 'pending');
      if ((await DBOS.recv<string>('decision', 600)) !== 'approved') throw new Error('Not approved');
      return DBOS.runStep(() => postToCounter(counterUrl, name, payload), { name: 'post' });
    },
    { name: 'gated' },
  );
  DBOS.setConfig({ name: 'bench', systemDatabaseUrl: databaseUrl, logLevel: 'error' });
  await DBOS.launch();
  return {
    propose: async (name, payload) => {
      const workflow = await DBOS.startWorkflow(gated, { workflowID: name })(name, payload);
      if ((await DBOS.getEvent(name, 'status')) !== 'pending') throw new Error('Not pending');
      return async () => {
        await DBOS.send(name, 'approved', 'decision');
        await workflow.getResult();
      };
    },
  };
});
