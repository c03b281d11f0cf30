// Numbers, times and names for people. What is unknown is a dash, never 0.

export const UNKNOWN = "–";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const rounded = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const two = (number) => String(number).padStart(2, "0");

export function count(number) {
  return number == null ? UNKNOWN : whole.format(number);
}

export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

function scaled(number, units) {
  let power = 0;
  while (number / 1000 ** power >= 999.5 && power < units.length - 1) power++;
  return `${rounded.format(number / 1000 ** power)}${units[power]}`;
}

export function compact(number) {
  return number == null ? UNKNOWN : scaled(number, ["", "k", "M", "G"]);
}

export function bytes(number) {
  return number == null ? UNKNOWN : scaled(number, [" B", " kB", " MB", " GB", " TB", " PB"]);
}

export function byteRate(number) {
  return number == null ? UNKNOWN : `${bytes(number)}/s`;
}

export function duration(millis) {
  if (millis == null) return UNKNOWN;
  if (millis < 1000) return `${Math.max(0, Math.round(millis))} ms`;
  if (millis < 120_000) return `${Math.floor(millis / 1000)} s`;
  if (millis < 7_200_000) return `${Math.floor(millis / 60_000)} min`;
  if (millis < 172_800_000) return `${Math.floor(millis / 3_600_000)} h`;
  return `${Math.floor(millis / 86_400_000)} days`;
}

export function seconds(number) {
  return duration(number == null ? null : number * 1000);
}

export function ago(timeMillis) {
  const age = Date.now() - timeMillis;
  return age < 1000 ? "just now" : `${duration(age)} ago`;
}

/** In the browser's time zone, as are dates. */
export function clock(timeMillis) {
  const time = new Date(timeMillis);
  return `${two(time.getHours())}:${two(time.getMinutes())}:${two(time.getSeconds())}`;
}

export function dateAndClock(timeMillis) {
  const time = new Date(timeMillis);
  if (timeMillis < 0 || Number.isNaN(time.getTime())) return UNKNOWN;
  return `${time.getFullYear()}-${two(time.getMonth() + 1)}-${two(time.getDate())} ${clock(timeMillis)}`;
}

/** BROKER_DOWN becomes "Broker down". */
export function words(constant) {
  const text = constant
    .toLowerCase()
    .replaceAll("_", " ")
    .replace(/\bisr\b/, "ISR");
  return text.charAt(0).toUpperCase() + text.slice(1);
}
