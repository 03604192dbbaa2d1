const PREFIX = 'payonce:';
const KEEP_MS = 48 * 3_600_000;

/** What this browser knows about one order. It outlasts a reload, and all tabs share it. */
export class Journal {
  #prefix;
  #onChange;

  constructor(orderId, onChange) {
    this.#prefix = `${PREFIX}${orderId}:`;
    this.#onChange = onChange;
    addEventListener('storage', onChange);
    for (const [name, text] of Object.entries(localStorage)) {
      const isOld = name.startsWith(PREFIX) && JSON.parse(text).at < Date.now() - KEEP_MS;
      if (isOld) localStorage.removeItem(name);
    }
  }

  get(kind, id) {
    return JSON.parse(localStorage.getItem(this.#nameOf(kind, id)));
  }

  /** Oldest first. */
  list(kind) {
    return Object.entries(localStorage)
      .filter(([name]) => name.startsWith(this.#nameOf(kind, '')))
      .map(([, text]) => JSON.parse(text))
      .sort((one, other) => one.at - other.at);
  }

  // Each item has a name of its own, so that two tabs never overwrite each other's.
  put(kind, item) {
    localStorage.setItem(this.#nameOf(kind, item.id), JSON.stringify({ at: Date.now(), ...item }));
    this.#onChange();
  }

  remove(kind, id) {
    localStorage.removeItem(this.#nameOf(kind, id));
    this.#onChange();
  }

  #nameOf(kind, id) {
    return `${this.#prefix}${kind}:${id}`;
  }
}
