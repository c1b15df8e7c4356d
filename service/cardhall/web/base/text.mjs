// Numbers and names as text.

/** @type {(text: string) => string} */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(name: string) => string} */
export const spaced = (name) => name.replace(/[-_]/g, " ");

/** @type {(number: number) => string} */
export const withMinus = (number) => String(number).replace("-", "−");

/** @type {(number: number) => string} */
export const signed = (number) => (number > 0 ? `+${number}` : withMinus(number));

/** @type {(number: number) => string} */
export const whole = (number) => (Math.round(number) || 0).toLocaleString("en").replace("-", "−");

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;

/**
 * A name within plain text, kept from turning its neighbours round if it is written from right to left.
 * @type {(name: string) => string}
 */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
