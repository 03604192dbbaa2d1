/** The longest delay that a timer accepts. */
const MAX_WHOLE_NUMBER = 2 ** 31 - 1;

/** Reads variables by type. An empty one counts as unset, and a wrong one throws with its name. */
export class Environment {
  constructor(private readonly variables: NodeJS.ProcessEnv) {}

  text(name: string): string | undefined {
    return this.variables[name] || undefined;
  }

  required(name: string): string {
    return this.text(name) ?? this.missing(name);
  }

  missing(name: string): never {
    throw new Error(`${name} is not set. Set it, or use "npm start" for the demo.`);
  }

  wholeNumber(name: string, least = 1): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    const value = Number(text);
    if (/^\d+$/.test(text) && value >= least && value <= MAX_WHOLE_NUMBER) return value;
    throw new Error(`${name} must be a whole number from ${least} to ${MAX_WHOLE_NUMBER}.`);
  }

  onOrOff(name: string): boolean | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (text === 'on' || text === 'off') return text === 'on';
    throw new Error(`${name} must be "on" or "off".`);
  }

  url(name: string): URL | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^https?:/.test(text) && URL.canParse(text)) return new URL(text);
    throw new Error(`${name} must be an http or https URL.`);
  }
}
