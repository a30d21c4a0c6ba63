import { button, element } from './dom';

/** A window on a long list, so that the page stays small at any size of cluster. */
export class Pager {
  private page = 0;

  constructor(
    private readonly name: string,
    private readonly size: number,
    private readonly onTurn: () => void,
  ) {}

  public reveal(index: number): void {
    this.page = Math.floor(index / this.size);
  }

  /** The indexes on the current page. */
  public indexes(total: number): number[] {
    this.page = Math.max(0, Math.min(this.page, Math.ceil(total / this.size) - 1));
    const first = this.page * this.size;
    return Array.from({ length: Math.min(this.size, total - first) }, (_, offset) => first + offset);
  }

  public slice<T>(items: readonly T[]): T[] {
    return this.indexes(items.length).map((index) => items[index]);
  }

  /** Nothing if the list fits one page. Turning past either end continues at the other. */
  public controls(total: number): HTMLElement | undefined {
    const [shown, pages] = [this.indexes(total), Math.ceil(total / this.size)];
    const turn = (label: string, sign: string, step: number): HTMLElement =>
      button(
        sign,
        () => {
          this.page = (this.page + step + pages) % pages;
          this.onTurn();
        },
        { 'aria-label': `${label} ${this.name}`, 'data-key': `${label} ${this.name}` },
      );
    return pages <= 1
      ? undefined
      : element(
          'span',
          { class: 'pager' },
          turn('Previous', '‹', -1),
          `${this.name} ${shown[0] + 1}–${shown[0] + shown.length} of ${total}`,
          turn('Next', '›', 1),
        );
  }
}
