import { element } from './dom';

const HUES = [212, 28, 150, 300, 52, 350, 184, 256, 96];

/** Each tenant's colour, and the short tag that tells tenants apart without it. */
export class Palette {
  private readonly indexes: ReadonlyMap<string, number>;
  private readonly initials?: readonly string[];

  constructor(tenants: readonly string[]) {
    this.indexes = new Map(tenants.map((name, index) => [name, index]));
    const initials = tenants.map((name) => {
      const words = name.split('-');
      return (
        words.length > 1 ? words[0].charAt(0) + words[words.length - 1].charAt(0) : name.slice(0, 2)
      ).toUpperCase();
    });
    this.initials = new Set(initials).size === tenants.length ? initials : undefined;
  }

  public tag(tenant: string): string {
    const index = this.indexes.get(tenant) ?? 0;
    return this.initials?.[index] ?? String(index + 1);
  }

  public paint<T extends HTMLElement>(target: T, tenant: string): T {
    target.style.setProperty('--hue', String(HUES[(this.indexes.get(tenant) ?? 0) % HUES.length]));
    return target;
  }

  public chip(tenant: string, label = tenant): HTMLElement {
    return element(
      'span',
      { class: 'chip' },
      this.paint(element('i', { 'aria-hidden': 'true' }, this.tag(tenant)), tenant),
      element('span', {}, label),
    );
  }
}
