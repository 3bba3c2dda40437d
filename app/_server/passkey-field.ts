import { z } from 'zod';

/** The device's answer, which a form carries as JSON. The use case checks its shape. */
export const passkeyField = z
  .string()
  .optional()
  .transform((text): unknown => {
    try {
      return JSON.parse(text ?? '');
    } catch {
      return undefined;
    }
  });
