import { markdownText, printable, toJson } from '../../src/util/escapes';

const UNSEEN = 'a\n\u001b\u009b\u200b\u202e\u2028\ud800z';

test('what would steer a terminal or hide in a line is spelt out, and other text is kept', () => {
  expect(printable(UNSEEN)).toBe(String.raw`a\u{a}\u{1b}\u{9b}\u{200b}\u{202e}\u{2028}\u{d800}z`);
  expect(printable('café 😀')).toBe('café 😀');
});

test('JSON shows none of it, and parses back to it', () => {
  expect(toJson(UNSEEN)).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(toJson(UNSEEN))).toBe(UNSEEN);
});

test.each([
  ['@all', '@&#8288;all'],
  ['#12', '#&#8288;12'],
  ['https://a.example', 'https:&#8288;//a.example'],
  ['www.a.example', 'www&#8288;.a.example'],
  [':white_check_mark: :100:', ':&#8288;white\\_check\\_mark: :&#8288;100:'],
  ['![a](b) &lt; | $x$', '!\\[a\\](b) \\&lt; \\| \\$x\\$'],
  ['fd00:ec2::23 fd00::a:1', 'fd00:ec2::23 fd00::a:1'],
  ['a: b=c:NoSchedule', 'a: b=c:NoSchedule'],
])('%s is %s in Markdown', (text, escaped) => {
  expect(markdownText(text)).toBe(escaped);
});
