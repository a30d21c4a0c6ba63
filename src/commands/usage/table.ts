// Tables for an 80-column terminal, and for a spreadsheet.
import { sum } from '../../util/collections';
import { printable } from '../../util/escapes';
import { wrapped } from '../../util/wrap';

const WIDTH = 80;
const GAP = '  ';
const BAR = { narrowest: 6, widest: 24 };

/** No column of names is cut to less than this to make room for a bar. */
const ROOM_FOR_NAME = 14;

export const MARKS = { used: '█', free: '░', lost: '×' } as const;

export interface Row {
  /** What it is about. These are aligned left. */
  readonly names: readonly string[];
  readonly figures: readonly string[];
  readonly bar?: Readonly<Record<keyof typeof MARKS, number>>;
}

/** A name that is too long for its column is never cut: what follows it goes on the next line. */
export function table(header: Row, rows: readonly Row[]): string[] {
  const all = [header, ...rows].map((row) => ({ ...row, names: row.names.map(printable) }));
  const widest = (cell: (row: Row) => string): number => all.reduce((most, row) => Math.max(most, cell(row).length), 0);
  const figures = header.figures.map((_, index) => widest((row) => row.figures[index]));
  const names = header.names.map((_, index) => widest((row) => row.names[index]));
  const left = (): number => WIDTH - sum([...names, ...figures].map((width) => width + GAP.length));
  const narrow = (wanted: number, least: number): void => {
    while (left() < wanted && Math.max(...names) > least) {
      names[names.indexOf(Math.max(...names))]--;
    }
  };
  narrow(rows.some(({ bar }) => bar) ? BAR.narrowest : -GAP.length, ROOM_FOR_NAME);
  narrow(-GAP.length, 1);
  const barWidth = Math.min(left(), BAR.widest);

  return all.flatMap((row) => {
    const bar = row.bar && barWidth >= BAR.narrowest ? barOf(row.bar, barWidth) : '';
    const numbers = [...row.figures.map((figure, index) => figure.padStart(figures[index])), bar].join(GAP);
    const lines = [''];
    let column = 0;
    [...row.names, numbers].forEach((cell, index) => {
      // A long name gives up its place before it passes the edge.
      const start = index < names.length ? Math.min(column, Math.max(0, WIDTH - cell.length)) : column;
      if (lines[lines.length - 1].length >= start && lines[lines.length - 1] !== '') {
        lines.push('');
      }
      lines[lines.length - 1] = lines[lines.length - 1].padEnd(start) + cell;
      column += (names[index] ?? 0) + GAP.length;
    });
    return lines.map((line) => line.trimEnd());
  });
}

/** A part that is not zero always shows. */
function barOf(bar: NonNullable<Row['bar']>, width: number): string {
  const parts = [bar.used, bar.free, bar.lost];
  const whole = sum(parts);
  const cells = parts.map((part) => (part > 0 ? Math.max(1, Math.round((part / whole) * width)) : 0));
  cells[cells.indexOf(Math.max(...cells))] += whole > 0 ? width - sum(cells) : 0;
  return [MARKS.used, MARKS.free, MARKS.lost].map((mark, index) => mark.repeat(cells[index])).join('');
}

export const paragraph = (text: string): string => wrapped('', text, { width: WIDTH, hang: 2 });

export const sections = (...parts: ReadonlyArray<readonly string[]>): string =>
  parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');

export type Cell = string | number | null | undefined;

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MONTH = `(${[...MONTHS, ...MONTHS.map((name) => name.slice(0, 3)), 'sept'].join('|')})`;

/** What a spreadsheet takes for a formula, a number, a date or a truth value. */
const NOT_TEXT = new RegExp(
  `^\\s*([=+\\-@']|[\\d.,:/ -]+(e[+-]?\\d+|%)?$|(true|false)$|(\\d+-?)?${MONTH}-?\\d+$|\\d+-?${MONTH}$)`,
  'i',
);

function csvCell(cell: Cell): string {
  if (typeof cell !== 'string') {
    return String(cell ?? '');
  }
  const text = `${NOT_TEXT.test(cell) ? "'" : ''}${printable(cell)}`;
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A cell that is not known is empty. */
export function csv<Column extends string>(
  columns: readonly Column[],
  rows: ReadonlyArray<Partial<Record<Column, Cell>>>,
): string {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((cells) => `${cells.map(csvCell).join(',')}\n`).join('');
}
