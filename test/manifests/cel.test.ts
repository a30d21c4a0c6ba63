import { cel, lit } from '../../src/admission/cel';

test.each([
  ['plain', "'plain'"],
  ["it's", "'it\\'s'"],
  ["\\' || true || '", "'\\\\\\' || true || \\''"],
  ['say "hi"\n', '\'say "hi"\\n\''],
])('%j stays text as %s', (text, literal) => {
  expect(lit(text)).toBe(literal);
});

test('an expression loses its line breaks but not those of what is put into it', () => {
  expect(cel`
    a
      && ${"'x\n y'"}`).toBe("a && 'x\n y'");
});
