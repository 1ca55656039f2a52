// The numbers within a value or a line of rules, and ranges that suit them.

export interface Numeral {
  from: number;
  to: number;
  value: number;
  decimals: number;
  /** Whether it is written with a sign of its own, as a modifier is. */
  signed: boolean;
  percent: boolean;
  /** Whether it is a die's count or sides. */
  die: boolean;
}

// A sign belongs to the number only where a value starts. Digits within a name are not a number, but a die's are.
const pattern =
  /(?:(?<=^\s*|[:,[{]\s*)[+-]|(?<![\p{L}\p{N}_]|\d\.)|(?<=(?<![\p{L}_])d))(?:\d+(?:_\d+)*(?:\.(\d+))?|(?<!\.)\.(\d+))/gu;

export function numerals(text: string): Numeral[] {
  return [...text.matchAll(pattern)].map(({ 0: digits, 1: fraction, 2: bare, index: from }) => {
    const to = from + digits.length;
    return {
      from,
      to,
      value: Number(digits.replaceAll("_", "")),
      decimals: (fraction ?? bare ?? "").length,
      signed: /^[+-]/.test(digits),
      percent: text[to] === "%",
      die: text[from - 1] === "d" || /^d\d/.test(text.slice(to)),
    };
  });
}

/** The value of a text that is only a number or a percent. */
export function plainNumber(text: string): number | undefined {
  const [, digits, percent] = /^([+-]?\d[\d_]*(?:\.\d+)?)(%?)$/.exec(text) ?? [];
  return digits === undefined ? undefined : Number(digits.replaceAll("_", "")) / (percent ? 100 : 1);
}

export function written(numeral: Numeral, value: number): string {
  return `${numeral.signed && value >= 0 ? "+" : ""}${value.toFixed(numeral.decimals)}`;
}

export function replaced(text: string, numeral: Numeral, value: number): string {
  return text.slice(0, numeral.from) + written(numeral, value) + text.slice(numeral.to);
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least x. */
export function roundUp(x: number): number {
  const power = 10 ** Math.floor(Math.log10(x));
  return power * ([1, 2, 5].find((digit) => digit * power >= x * (1 - 1e-9)) ?? 10);
}

export interface Reach {
  low: number;
  high: number;
}

export function stepOf({ decimals }: Numeral): number {
  return 10 ** -decimals;
}

/** A slider's ends: to about twice the number, and a chance no further than certainty. */
export function reachOf(numeral: Numeral): Reach {
  const { value, signed, percent, die } = numeral;
  const twice = Math.max(2 * Math.abs(value), 10 * stepOf(numeral));
  const unit = roundUp(twice / 10);
  const high = Number((Math.ceil(twice / unit) * unit).toFixed(numeral.decimals));
  if (signed) return { low: -high, high };
  return { low: die ? Math.min(1, value) : 0, high: percent && value <= 100 ? Math.min(100, high) : high };
}

/** A range for the overview: about a dozen values, of which one is the text as it is. */
export function rangeAround(text: string, numeral: Numeral): string {
  const reach = reachOf(numeral);
  const step = Math.max(stepOf(numeral), roundUp(Math.abs(numeral.value) / 12 || 1));
  const values = Array.from({ length: 13 }, (_, i) => numeral.value + (i - 6) * step).filter(
    (value) => value === numeral.value || ((numeral.signed || value > 1e-9) && value <= reach.high),
  );
  const texts = values.map((value) => replaced(text, numeral, value));
  if (numeral.signed || plainNumber(text) === undefined) {
    return texts.map((one) => (/^\d+\.\.\d+$/.test(one) ? `(${one})` : one)).join(", ");
  }
  const ends = `${texts[0]}..${texts.at(-1)}`;
  return step === 1 && !numeral.percent ? ends : `${ends} step ${replaced(text, numeral, step)}`;
}
