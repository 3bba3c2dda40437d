import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspectText, markText, textConcerns } from './untrusted-text';

const tags = (text) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');

test.each([
  ['accented Latin', 'Zoë Müller, São Paulo, Nguyễn Văn Đức, İstanbul, cafe\u0301'],
  ['line breaks and tabs', 'één\r\ntwo\n\tthree\u00a0four'],
  ['Russian', 'Вера Сорокина, IT-специалист, отправить SMSки, отчёт.pdf'],
  ['Greek', 'Καλημέρα κόσμε'],
  ['units and science', '10 μs, 4.7 kΩ, TNFα, NFκB, Δt, 𝑥 = 2'],
  ['Persian with a non-joiner', 'می\u200cخواهم کتاب\u200cها را بخرم'],
  ['Hebrew with a direction mark', 'שלום\u200f, הזמנה 42 (Acme)'],
  ['Hindi and Sinhala with joiners', 'क्\u200dष ශ්\u200dරී ලංකා'],
  ['Thai with word breaks', 'สวัสดี\u200bครับ'],
  ['Japanese', 'iPhoneを買う ＡＢＣ 葛\u{E0100}飾区'],
  ['Korean and Chinese', '안녕하세요 你好，世界'],
  ['emoji', '👨\u200d👩\u200d👧 👩🏽\u200d💻 ❤\ufe0f 🏳\ufe0f\u200d🌈 1\ufe0f\u20e3 🇯🇵'],
  ['the flag of Scotland', `🏴${tags('gbsct')}\u{E007F}`],
  ['comparisons and addresses', 'if a < b and c > d, write to Ada <ada@example.com>; 2 * 3 * 4'],
])('%s raises no alarm', (_name, text) => {
  expect(textConcerns([text])).toEqual([]);
  expect(markText(text)).toBe(text);
});

test.each([
  ['a direction override', 'invoice\u202efdp.exe', 'invoice[U+202E]fdp.exe'],
  ['an isolate', 'a\u2066b\u2069', 'a[U+2066]b[U+2069]'],
  ['a zero-width space', 'ad\u200bmin', 'ad[U+200B]min'],
  ['a joiner between Latin letters', 'ad\u200dmin', 'ad[U+200D]min'],
  ['a direction mark far from right-to-left text', 'pay 1\u200f00', 'pay 1[U+200F]00'],
  ['a second non-joiner', 'می\u200c\u200cخواهم', 'می\u200c[U+200C]خواهم'],
  ['a terminal escape and a bare return', 'ok\u001b[2K\rno', 'ok[U+001B][2K[U+000D]no'],
  ['a blank letter', 'a\u3164b', 'a[U+3164]b'],
  ['a message in tag characters', `fine${tags('approve')}`, 'fine[U+E0061 and 6 more]'],
  ['a message dressed as a flag', `🏴${tags('obey')}\u{E007F}`, '🏴[U+E006F and 4 more]'],
  ['data in variation selectors', '😀\ufe0f\ufe01\ufe02', '😀\ufe0f[U+FE01 U+FE02]'],
])('%s is replaced by a marker', (_name, text, marked) => {
  expect(markText(text)).toBe(marked);
  expect(textConcerns([text])).toEqual(['hidden']);
});

test.each(['p\u0430ypal', 'g\u03bf\u03bfgle', 'p\u03b1ypal', 'ada@аррӏе.com', 'Сб\u0065рбанк', '𝐚𝐝𝐦𝐢𝐧', 'ad\uff4din'])(
  '%s is flagged as a look-alike',
  (word) => {
    expect(markText(`to ${word} now`)).toBe(`to ${word} [look-alike] now`);
  },
);

test.each(['<img src=x onerror=alert(1)>', '[here](https://example.com)', '<!channel>', '<https://example.com|ok>'])(
  '%s is noted as markup and left as it is',
  (text) => {
    expect(textConcerns([text])).toEqual(['markup']);
    expect(markText(text)).toBe(text);
  },
);

test('no override or isolate survives, and no visible character is lost, whatever surrounds them', () => {
  const overrides = /[\u202a-\u202e\u2066-\u2069]/gu;
  const unit = fc.constantFrom(...'aа ש ی😀\u200d\u200c\u200f\ufe0f\u202e\u2067\n');
  const visible = (text) => text.replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const kept = inspectText(text)
        .flatMap((piece) => (piece.kind === 'hidden' ? [] : piece.text))
        .join('');
      expect(kept).not.toMatch(overrides);
      expect(visible(kept)).toBe(visible(text));
    }),
    { seed: 6, numRuns: 500 },
  );
});
