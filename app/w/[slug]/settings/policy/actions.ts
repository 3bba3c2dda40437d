'use server';

import { z } from 'zod';
import { memberAction } from '@/app/_server/form-action';
import type { Report } from '@/components/settings/change-report';
import { entryLists, entryWords } from '@/lib/policy/edit';
import { discardDraft } from '@/lib/workspace/policy/discard-draft';
import { removeEntry, saveDefaults, saveEntry } from '@/lib/workspace/policy/edit-draft';
import { publishPolicy } from '@/lib/workspace/policy/publish-policy';
import { updateDraft } from '@/lib/workspace/policy/update-draft';
import { jsonDocument, versionNumber } from '../editor-input';
import { sourceSchema } from './source';

const list = z.enum(entryLists);
const seen = z.string();

/** The form's own page may no longer exist, so it is left without being loaded again. */
function backToPolicy(
  slug: string,
  message: string,
  revoked: Report['revoked'] = [],
): { data: Report; unchanged: true } {
  return { data: { message, revoked, goTo: `/w/${slug}/settings/policy` }, unchanged: true };
}

export const saveEntryAction = memberAction(
  z.object({
    list,
    replaces: z.string().optional(),
    seen: seen.optional(),
    position: z.coerce.number().int().min(0).optional(),
    document: jsonDocument,
  }),
  async (member, { document, seen, ...edit }) => {
    await saveEntry(member, { ...edit, entry: document }, seen);
    return backToPolicy(member.slug, `The ${entryWords[edit.list]} is saved to your draft.`);
  },
);

export const removeEntryAction = memberAction(z.object({ list, replaces: z.string(), seen }), async (member, form) => {
  await removeEntry(member, form.list, form.replaces, form.seen);
  return backToPolicy(member.slug, `The ${entryWords[form.list]} is removed from your draft.`);
});

export const saveDefaultsAction = memberAction(
  z.object({ read: z.string(), reversible: z.string(), irreversible: z.string(), seen }),
  async (member, { seen, ...defaults }): Promise<{ data: Report }> => {
    await saveDefaults(member, defaults, seen);
    return { data: { message: 'The defaults are saved to your draft.', revoked: [] } };
  },
);

export const discardDraftAction = memberAction(z.object({ seen }), async (member, form) => {
  await discardDraft(member, form.seen);
  return backToPolicy(member.slug, 'Your draft is discarded.');
});

export const updateDraftAction = memberAction(
  z.object({ onto: versionNumber, prefer: z.enum(['mine', 'theirs']) }),
  async (member, { onto, prefer }): Promise<{ data: Report }> => {
    await updateDraft(member, onto, prefer);
    return { data: { message: `Your draft now builds on version ${onto}.`, revoked: [] } };
  },
);

export const publishAction = memberAction(
  z.object({ source: sourceSchema, seen, replaces: versionNumber, note: z.string() }),
  async (member, publication) => {
    const { result: version, revoked } = await publishPolicy(member, publication);
    return backToPolicy(member.slug, `Version ${version} is in force.`, revoked);
  },
);
