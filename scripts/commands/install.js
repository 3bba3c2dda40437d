// Goes before a command that runs from source and needs no build.
import { install } from './make.js';
import { main } from './step.js';

await main(install);
