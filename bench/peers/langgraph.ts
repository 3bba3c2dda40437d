// A graph that stops at `interrupt`, with the PostgreSQL checkpointer and sync durability.
import { Annotation, Command, END, START, StateGraph, interrupt, isInterrupted } from '@langchain/langgraph';
import { PostgresSaver } from '@langchain/langgraph-checkpoint-postgres';
import { serve } from '../contenders/contender';
import { postToCounter } from '../contenders/post';

await serve(async ({ databaseUrl, counterUrl }) => {
  const checkpointer = PostgresSaver.fromConnString(databaseUrl);
  await checkpointer.setup();
  const state = Annotation.Root({ name: Annotation<string>, payload: Annotation<string>, result: Annotation<string> });
  const graph = new StateGraph(state)
    .addNode('gated', async ({ name, payload }) => {
      if (interrupt('pending') !== 'approved') throw new Error('Not approved');
      return { result: await postToCounter(counterUrl, name, payload) };
    })
    .addEdge(START, 'gated')
    .addEdge('gated', END)
    .compile({ checkpointer });
  return {
    propose: async (name, payload) => {
      const thread = { configurable: { thread_id: name }, durability: 'sync' } as const;
      if (!isInterrupted(await graph.invoke({ name, payload }, thread))) throw new Error('Not pending');
      return async () => void (await graph.invoke(new Command({ resume: 'approved' }), thread));
    },
  };
});
