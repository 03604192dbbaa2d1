import { hash } from 'node:crypto';

/** The least and the most. */
export type Range = readonly [number, number];

/** Choices that depend only on the seed and on the name of who makes them. */
export class Random {
  private draws = 0;

  constructor(
    private readonly seed: number,
    private readonly name: string,
  ) {}

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  between([least, most]: Range): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between([0, items.length - 1])];
  }

  /** One of the names, each as often as its weight says. */
  weighted<Name extends string>(weights: Record<Name, number>): Name {
    const entries = Object.entries(weights) as [Name, number][];
    let left = this.fraction() * entries.reduce((sum, [, weight]) => sum + weight, 0);
    return (entries.find(([, weight]) => (left -= weight) < 0) ?? entries[0])[0];
  }

  private fraction(): number {
    const bytes = hash('sha256', `${this.seed}:${this.name}:${this.draws++}`, 'buffer');
    return bytes.readUInt32BE() / 2 ** 32;
  }
}
