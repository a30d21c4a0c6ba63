import { parseQuantity } from '../../src/kube/quantity';

test.each([
  ['2', 2],
  [3, 3],
  ['1k', 1000],
  ['2000m', 2],
  ['1e3', 1000],
  ['1E', 1e18],
  ['1.5Ki', 1536],
  ['700m', 0.7],
  ['500u', 0.0005],
  ['+1', 1],
  ['.5', 0.5],
  ['1K', NaN],
  ['', NaN],
  ['2 GPUs', NaN],
])('the quantity %j is %d', (text, value) => {
  expect(parseQuantity(text)).toBe(value);
});
