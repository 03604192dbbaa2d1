// Runs in each instance before the sample does, which therefore needs no switch for any of this.
import { SABOTAGES, type SabotageName } from '../sabotages';
import { installClock } from './clock';

installClock();
if (process.env.SABOTAGE) SABOTAGES[process.env.SABOTAGE as SabotageName].patch?.();
