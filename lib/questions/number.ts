// Gives each number one standard spelling, so that equal numbers are the same vote. It has no separators, plus sign or
// trailing zeros.

const PLAIN = /^([+-]?)(?=\.?\d)([1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.(\d*))?(?:e([+-]?\d{1,2}))?$/i;

/** "1,200.0" and "1.2e3" are "1200". It works on the digits, so a long number loses none. */
export function spelledNumber(text: string): string | undefined {
  const match = PLAIN.exec(text.replace("−", "-").replace(/[０-９．，－]/g, (wide) => wide.normalize("NFKC")));
  if (!match) return undefined;
  const [, sign, grouped = "", fraction = "", exponent = "0"] = match;
  const whole = grouped.replaceAll(",", "");
  const point = whole.length + Number(exponent);
  const digits = "0".repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, "0");
  const before = digits.slice(0, Math.max(0, point));
  const after = digits.slice(before.length);
  const size = `${before.replace(/^0+/, "") || "0"}.${after}`.replace(/\.?0*$/, "");
  return sign === "-" && size !== "0" ? `-${size}` : size;
}

/** The same for a computed value. It is rounded to 12 digits, so that 1/3 and 2/6 are the same vote. */
export function spelledValue(value: number): string | undefined {
  return spelledNumber(value.toPrecision(12));
}
