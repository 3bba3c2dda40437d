import { describe, expect, it } from 'vitest';
import { validate } from '@/lib/base/validate';
import { noticesSchema } from './fields';

const mail = { url: 'smtp://mail.example.com', from: 'gate@example.com' };

describe('the notices section', () => {
  it.each([
    [{ mail: { ...mail, url: 'mail.example.com' } }, 'mail.url: Write an address that starts with smtp://'],
    [{ mail: { ...mail, url: 'smtp://[fe80::1]' } }, 'mail.url: The gate never calls'],
    [{ mail: { ...mail, from: 'a@example.com, b@example.com' } }, 'mail.from: Write one sender'],
    [{ slack: { url: 'http://169.254.1.1/hook' } }, 'slack.url: The gate never calls'],
    [{ remindBefore: 'soon' }, 'remindBefore: Write a duration'],
    [{ escalate: { after: '1h', to: [] } }, 'escalate.to: Name at least one member'],
  ])('names the mistake in %j', (section, mistake) => {
    expect(() => validate(noticesSchema, section)).toThrow(mistake);
  });
});
