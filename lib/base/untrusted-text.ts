/**
 * Finds what makes text from an agent or a target read as something that it is not. Pure, so that the console, mail
 * and Slack flag the same things. Ordinary writing in any script, and emoji, pass untouched.
 */

/** A `hidden` piece's text names the characters that it replaces, such as `U+202E`. */
export type TextPiece = { kind: 'plain' | 'hidden' | 'lookalike'; text: string };

export type Concern = 'hidden' | 'lookalike' | 'markup';

export const concernNames: Record<Concern, string> = {
  hidden: 'invisible or direction-changing characters',
  lookalike: 'look-alike letters',
  markup: 'markup, shown as plain text',
};

const scripts = (names: string): string =>
  `[${names
    .split(' ')
    .map((name) => `\\p{scx=${name}}`)
    .join('')}]`;

const JOINING = scripts('Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt');
const UNSPACED = scripts('Thai Laoo Khmr Mymr Tibt');
const RIGHT_TO_LEFT = scripts('Arab Hebr Syrc Thaa Nkoo Adlm');
const INVISIBLE = String.raw`(?![\t\n]|\r\n)[\p{Cc}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\uFFF9-\uFFFC]`;

/** Invisible characters that spelling or emoji need, each only in the company where it is needed. */
const NEEDED = [
  String.raw`(?<=\p{Extended_Pictographic})[\uFE0E\uFE0F]`,
  String.raw`(?<=[\d#*])\uFE0F(?=\u20E3)`,
  String.raw`(?<=\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=\p{Extended_Pictographic})`,
  // The flags of England, Scotland and Wales. Any other run of tag characters is a hidden message.
  String.raw`(?<=\u{1F3F4})\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}`,
  String.raw`(?<=(?=[\p{L}\p{M}])(?!\p{sc=Latn})${JOINING})[\u200C\u200D]`,
  String.raw`(?<=${UNSPACED})\u200B(?=${UNSPACED})`,
  String.raw`(?<=\p{sc=Han})[\uFE00-\uFE02\u{E0100}-\u{E01EF}]`,
  String.raw`(?<=\p{L})(?<=\p{sc=Mong})[\u180B-\u180F]`,
  String.raw`(?<=${RIGHT_TO_LEFT}[ \p{P}\d]{0,12})[\u200E\u200F\u061C]`,
  String.raw`[\u200E\u200F\u061C](?=[ \p{P}\d]{0,12}(?=\p{L})${RIGHT_TO_LEFT})`,
].join('|');

const invisibleRun = new RegExp(`(?=${INVISIBLE})(?:${NEEDED}|((?:${INVISIBLE})+))`, 'gu');

/** A word, or the parts of an address or a file name. */
const token = /[\p{L}\p{M}\p{N}]+(?:[.@_][\p{L}\p{M}\p{N}]+)*/gu;
const otherAlphabets = /[\p{sc=Cyrl}\p{sc=Grek}\p{sc=Armn}\p{sc=Cher}]/gu;
const passesForLatin = /[аеорсухіјѕһԁԛԝӏѵүАВЕКМНОРСТХУІЈЅԚԜӀҮοναικρυϲϳΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսոհցզՕՍՏ\p{sc=Cher}]/u;
const passesForCyrillicOrGreek = /^[aceopxyABCEHKMOPTX]+$/;
/** Science writes these at the edge of a Latin word: TNFα, NFκB, ρgh. */
const greekSymbol = /(?<![A-Za-z])[ανικρυ]|[ανικρυ](?![a-z])/gu;
const styledLatin = /[\u{1D400}-\u{1D6A3}]/u;
const wideLatin = /[Ａ-Ｚａ-ｚ]/u;
const markup =
  /<\/?[a-z][a-z\d]*(?:\s[^<>]{0,500})?\/?>|<[!@#][^<>\s]{1,100}>|<[a-z]+:[^<>|\s]{1,500}\||\]\([a-z]+:|\*\*\S[^*\n]{0,200}\*\*/i;

/** The text in order, cut wherever something needs a marker. */
export function inspectText(text: string): TextPiece[] {
  if (/^[ -~\t\n]*$/.test(text)) return [{ kind: 'plain', text }];
  const hidden = ([, run]: RegExpMatchArray): TextPiece | null => (run ? { kind: 'hidden', text: nameRun(run) } : null);
  const lookalike = ([word]: RegExpMatchArray): TextPiece | null =>
    imitates(word) ? { kind: 'lookalike', text: word } : null;
  return cut(text, invisibleRun, hidden).flatMap((piece) =>
    piece.kind === 'plain' ? cut(piece.text, token, lookalike) : piece,
  );
}

/** The text with its markers written in, for places that have no styling: mail, Slack, a page's title. */
export function markText(text: string): string {
  return inspectText(text)
    .map(
      (piece) =>
        ({ plain: piece.text, hidden: `[${piece.text}]`, lookalike: `${piece.text} [look-alike]` })[piece.kind],
    )
    .join('');
}

/** What a reader should be warned of in any of these texts. */
export function textConcerns(texts: Iterable<string>): Concern[] {
  const found = new Set<Concern>();
  for (const text of texts) {
    for (const { kind } of inspectText(text)) if (kind !== 'plain') found.add(kind);
    if (markup.test(text)) found.add('markup');
  }
  return [...found].sort();
}

function cut(text: string, pattern: RegExp, flag: (match: RegExpMatchArray) => TextPiece | null): TextPiece[] {
  const pieces: TextPiece[] = [];
  let from = 0;
  for (const match of text.matchAll(pattern)) {
    const piece = flag(match);
    if (!piece) continue;
    pieces.push({ kind: 'plain', text: text.slice(from, match.index) }, piece);
    from = match.index + match[0].length;
  }
  pieces.push({ kind: 'plain', text: text.slice(from) });
  return pieces.filter((piece) => piece.text !== '');
}

function nameRun(run: string): string {
  const names = [...run].map(
    (character) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`,
  );
  return names.length > 3 ? `${names[0]} and ${names.length - 1} more` : names.join(' ');
}

function imitates(word: string): boolean {
  const latin = word.match(/\p{sc=Latn}/gu)?.join('') ?? '';
  if (styledLatin.test(word)) return [...word].length > 2;
  if (wideLatin.test(word) && /[A-Za-z]/.test(word)) return true;
  const others = word.replace(greekSymbol, '').match(otherAlphabets) ?? [];
  if (latin === '' || others.length === 0) return false;
  if (others.every((letter) => passesForLatin.test(letter))) return true;
  // The other way round: a Latin letter inside a Cyrillic or Greek word.
  return (
    passesForCyrillicOrGreek.test(latin) && /[\p{sc=Cyrl}\p{sc=Grek}]\p{sc=Latn}+[\p{sc=Cyrl}\p{sc=Grek}]/u.test(word)
  );
}
