// `npm start` and `npm run demo`. The command runs in this process, so it gets the arguments and the signals.
import { build, install } from './make.js';
import { main } from './step.js';

await main(async () => {
  await install();
  await build();
});
await import('../../bin/countersign.js');
