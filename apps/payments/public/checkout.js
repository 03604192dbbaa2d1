import { setSwitches } from './api.js';
import { intentToPay, pay } from './payment.js';

const BROWSER_SWITCHES = ['twice', 'tab', 'amount'];

/** One tab's payment of an order, with the faults that the browser itself causes. */
export class Checkout {
  /** Why the last payment did not start, or was refused. */
  problem = '';
  #journal;
  #tab;
  #refresh;
  #starting = false;

  /** `refresh` resolves once the page has asked for the order again. */
  constructor(journal, tab, refresh) {
    this.#journal = journal;
    this.#tab = tab;
    this.#refresh = refresh;
  }

  /** Whether a payment has been asked for, and its outcome is not yet known. */
  get isPaying() {
    return this.#starting || this.#journal.get('intent', this.#tab) !== null;
  }

  async start(order, card, switches, openSecondTab) {
    this.problem = '';
    this.#starting = true;
    try {
      await setSwitches(
        order.id,
        switches.filter((name) => !BROWSER_SWITCHES.includes(name)),
      );
    } catch (error) {
      this.problem = error.message;
      return;
    } finally {
      this.#starting = false;
    }

    const intent = intentToPay(order, card);
    this.#journal.put('intent', { id: this.#tab, intent, switches });
    if (switches.includes('tab')) {
      // With the order's key this would be only a retry. Another key tests the order's constraint.
      const careless = { ...intent, key: crypto.randomUUID() };
      this.#journal.put('intent', { id: 'second', intent: careless, switches: [] });
      openSecondTab();
    }
    await this.#send(intent, switches, 'Tap');
  }

  /** Carries on, under the same key, with a payment that a reload or another tab has left. */
  async resume() {
    const left = this.#journal.get('intent', this.#tab);
    const isNew = !this.#journal.list('attempt').some(({ tab }) => tab === this.#tab);
    if (left) await this.#send(left.intent, left.switches, isNew ? 'Second tab' : 'After a reload');
  }

  async #send(intent, switches, sender) {
    const taps = switches.includes('twice') ? [sender, 'Second tap'] : [sender];
    const [{ outcome, response }] = await Promise.all(
      taps.map((one) => pay(intent, { sender: one })),
    );
    // The intent stays: the page goes on checking, and a reload sends it again.
    if (outcome === 'unknown') return;
    if (switches.includes('amount')) {
      const body = { ...intent.body, amount: intent.body.amount * 2 };
      await pay({ ...intent, body }, { sender: 'Double amount' });
    }
    if (outcome === 'failed' && response && response.status !== 402) {
      this.problem = (await response.json()).message;
    }
    await this.#refresh();
    this.#journal.remove('intent', this.#tab);
  }
}
