import { theOperator } from '@/lib/audit/record-event';
import { describeNotices } from '../notices/describe-notices';
import { type NoticeFields, noticesSchema } from '../notices/fields';
import { saveNotices } from '../notices/save-notices';
import { type Section, at } from './section';

export const notices: Section<NoticeFields> = {
  schema: noticesSchema,

  apply(tx, fields, notes) {
    if (fields.escalate && !fields.mail) {
      notes.warnings.push('Escalation reaches its members by mail, and notices.mail is not set.');
    }
    return at('notices', () => saveNotices(tx, fields, theOperator));
  },

  export: async (tx) => ((await tx.db.noticeSettings.count()) > 0 ? describeNotices(tx) : undefined),
};
