import { z } from 'zod';
import { versionNumber } from '../editor-input';

export const sourceSchema = z.union([z.literal('draft'), versionNumber]);
