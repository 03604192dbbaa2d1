import type { Rig } from '../harness/rig';
import type { Row } from '../report/table';

/** A part of the benchmark that can be run on its own. */
export interface Section {
  /** Its name for `--only`. */
  name: string;
  title: string;
  measure(rig: Rig): AsyncIterable<Row>;
}
