/** A row of the page's timeline. */
export interface TimelineItem {
  /** The page keeps each id once. */
  id: string;
  at: number;
  tone?: 'good' | 'doubt' | 'bad';
  title: string;
  detail: string;
  /** The key under which it happened. */
  key?: string;
}

const KEPT = 1000;

/** The latest things that this process has seen, each under a subject. Older ones are overwritten. */
export class Recent<Item> {
  private readonly ring: [subject: string, item: Item][] = [];
  private count = 0;

  add(subject: string, item: Item): void {
    this.ring[this.count++ % KEPT] = [subject, item];
  }

  about(subject: string): Item[] {
    return this.ring.filter(([other]) => other === subject).map(([, item]) => item);
  }
}
