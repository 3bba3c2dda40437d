import { describe, expect, it } from 'vitest';
import { inertText } from './inert-text';

describe('inertText', () => {
  it('leaves ordinary writing alone', () => {
    const text = 'Refund 注文 №7 to zoë@example.com: 12.50 € 👩‍💻';
    expect(inertText(text, 100)).toBe(text);
  });

  it('makes one line, with no web address that a mail program would link', () => {
    expect(inertText('o_1\n\nReview: https://example.com/a or WWW.example.com', 100)).toBe(
      'o_1 Review: https[:]//example[.]com/a or WWW[.]example[.]com',
    );
  });

  it('shortens between characters, and says so', () => {
    expect(inertText('😀'.repeat(50_000), 3)).toBe('😀😀😀…');
    expect(inertText('😀😀😀', 3)).toBe('😀😀😀');
  });
});
