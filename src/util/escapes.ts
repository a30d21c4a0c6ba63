// Names come from files and clusters, and must stay text wherever they are shown. The report's page bundles this file.

/** Spells out the characters that would move a terminal's cursor, start or reorder a line, or hide in it. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/**
 * GitHub finds mentions, references, links and emoji after it has undone escapes, so a word joiner breaks those up.
 * An IPv6 address is left whole, since people copy it. No user's text starts a line, so list markers need no care.
 */
export function markdownText(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]<>&|~$]/g, '\\$&')
    .replace(/@|#|:(?=\/\/)|(?<!\w):(?=[\w\\+-]+:(?!\w))|www(?=\.)/gi, '$&&#8288;');
}

/** JSON that is safe on a terminal and inside a script element. It parses back to the same data. */
export function toJson(data: unknown, indent?: number): string {
  const escapeUnits = (character: string): string =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join('');
  return `${JSON.stringify(data, undefined, indent).replace(/[<\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]/gu, escapeUnits)}\n`;
}
