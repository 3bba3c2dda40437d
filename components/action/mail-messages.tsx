import { Download, Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card, Section } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code-block';
import { Disclosure } from '@/components/ui/disclosure';
import { Fact, Facts } from '@/components/ui/facts';
import { plural, shorten } from '@/components/ui/format';
import { Untrusted } from '@/components/ui/untrusted';
import { Value } from '@/components/ui/value';
import type { Effect } from '@/lib/action/action';
import { markText } from '@/lib/base/untrusted-text';
import { LongList } from './long-list';

type Attachment = { filename: string; contentType: string; encoding: 'utf8' | 'base64'; content: string };

type Mail = Record<'to' | 'cc' | 'bcc', string[]> & {
  kind: 'smtp';
  from: string;
  replyTo: string | null;
  subject: string;
  text: string;
  attachments: Attachment[];
};

/** Each message that the action sends, as its recipients will read it. */
export function MailMessages({ effects }: { effects: Effect[] }): ReactNode {
  const mails = effects.filter((effect): effect is Mail => effect.kind === 'smtp');
  if (mails.length === 0) return null;
  return (
    <Section title={mails.length === 1 ? 'Message' : 'Messages'}>
      <LongList of="messages" items={mails} pageSize={3}>
        {(page) => page.map(({ item, index }) => <Message key={index} mail={item} />)}
      </LongList>
    </Section>
  );
}

function Message({ mail }: { mail: Mail }): ReactNode {
  const headers = {
    From: mail.from,
    'Reply to': mail.replyTo,
    To: mail.to.join(', '),
    Cc: mail.cc.join(', '),
    Bcc: mail.bcc.join(', '),
    Subject: mail.subject,
  };
  return (
    <Card flush className="divide-y">
      <Facts className="bg-sunken px-4 py-3">
        {Object.entries(headers).map(
          ([label, value]) =>
            value && (
              <Fact key={label} label={label}>
                <Value value={value} />
              </Fact>
            ),
        )}
      </Facts>
      <p tabIndex={0} className="max-h-96 overflow-y-auto p-4 whitespace-pre-wrap -outline-offset-2">
        <Untrusted text={mail.text} />
      </p>
      {mail.attachments.map((attachment, index) => (
        <AttachmentRow key={index} attachment={attachment} />
      ))}
    </Card>
  );
}

function AttachmentRow({ attachment }: { attachment: Attachment }): ReactNode {
  const { filename, contentType, encoding, content } = attachment;
  const bytes =
    encoding === 'utf8'
      ? new TextEncoder().encode(content)
      : Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0));
  const isText = encoding === 'utf8' || /^text\/|json|xml/.test(contentType);
  // Only formats that cannot carry a script.
  const isPicture = !isText && /^image\/(png|jpeg|gif|webp)$/.test(contentType);
  return (
    <div className="space-y-2 px-4 py-2.5">
      <div className="flex items-center gap-2">
        <Paperclip className="text-muted" />
        <p className="min-w-0 flex-1">
          <Untrusted text={shorten(filename, 300)} className="font-medium" />{' '}
          <span className="text-xs text-muted">
            <Untrusted text={shorten(contentType, 100)} /> · {plural(bytes.length, 'byte')}
          </span>
        </p>
        <Button size="sm" onClick={() => save(bytes, markText(filename))}>
          <Download className="size-3.5" /> Download
        </Button>
      </div>
      {isText && (
        <Disclosure lazy summary="Contents">
          <CodeBlock label="Attachment" code={new TextDecoder().decode(bytes)} />
        </Disclosure>
      )}
      {isPicture && (
        <svg role="img" aria-label="The attached picture" className="h-48 w-full">
          <image
            href={`data:${contentType};base64,${content}`}
            width="100%"
            height="100%"
            preserveAspectRatio="xMinYMid"
          />
        </svg>
      )}
    </div>
  );
}

/** Never under the type that it claims, so that the browser saves it and does not open it in the console's origin. */
function save(bytes: Uint8Array<ArrayBuffer>, filename: string): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  URL.revokeObjectURL(href);
}
