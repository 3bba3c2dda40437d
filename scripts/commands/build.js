// `npm run build`, and `prepare`, which npm runs before it packs the package or installs it from git.
import { build, install } from './make.js';
import { main, say } from './step.js';

await main(async () => {
  await install();
  await build();
  say('The build is up to date.');
});
