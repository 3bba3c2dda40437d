import { writeFileSync } from 'node:fs';
import { SDK_TYPES_FILE, generateSdkTypes } from './sdk-types';

writeFileSync(SDK_TYPES_FILE, await generateSdkTypes());
