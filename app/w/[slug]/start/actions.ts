'use server';

import { z } from 'zod';
import { memberAction } from '@/app/_server/form-action';
import { choosePreset } from '@/lib/workspace/start/choose-preset';
import { createFirstAgent } from '@/lib/workspace/start/create-first-agent';
import { presetNames } from '@/lib/workspace/start/presets';
import { report } from '../settings/report';

export const choosePresetAction = memberAction(
  z.object({ preset: z.enum(presetNames) }),
  async (member, { preset }) => {
    const changed = await choosePreset(member, preset);
    // The chosen card shows the choice. Only a revocation needs saying.
    return changed.revoked.length > 0 ? report(changed, 'The policy has changed.') : undefined;
  },
);

export const createFirstAgentAction = memberAction(z.object({ name: z.string() }), async (member, { name }) => ({
  data: { key: (await createFirstAgent(member, name)).result },
}));
