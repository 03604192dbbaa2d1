import { HEAD_TO_HEAD, LATENCY } from './head-to-head';
import type { Section } from './section';

/** Every section, in the order in which they run: those with goals come first. */
export const SECTIONS: Section[] = [...HEAD_TO_HEAD, LATENCY];
