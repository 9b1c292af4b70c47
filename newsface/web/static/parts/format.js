// Numbers, times and dates as words.

const LOCALE = "en-GB";
const two = (number) => String(number).padStart(2, "0");

export function clock(seconds) {
  const whole = Math.floor(seconds + 0.001);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

export function length(seconds) {
  return spelt(seconds).replaceAll(" ", "\u00a0");
}

function spelt(seconds) {
  const whole = Math.round(seconds);
  const minutes = Math.round(seconds / 60);
  const both = (large, unit, small, lesser) =>
    small ? `${large} ${unit} ${small} ${lesser}` : `${large} ${unit}`;
  if (whole < 60) return `${whole} s`;
  if (whole < 600) return both(Math.floor(whole / 60), "min", whole % 60, "s");
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 600) return both(Math.floor(minutes / 60), "h", minutes % 60, "min");
  return `${Math.round(minutes / 60).toLocaleString(LOCALE)} h`;
}

export function counted(number, one, many = `${one}s`) {
  return `${number.toLocaleString(LOCALE)} ${number === 1 ? one : many}`;
}

/** Never rounded to certainty, either way. */
export function percent(share) {
  if (share < 0.01) return "<1%";
  return `${share === 1 ? 100 : Math.min(99, Math.round(share * 100))}%`;
}

/** As exact as the archive knows it: a year, a month or a day. */
export function day(text) {
  if (!text) return null;
  const parts = { year: "numeric", timeZone: "UTC" };
  if (text.length >= 7) parts.month = "short";
  if (text.length >= 10) parts.day = "numeric";
  return new Date(text.slice(0, 10)).toLocaleDateString(LOCALE, parts);
}

export function days(first, last) {
  return first && (day(first) === day(last) ? day(first) : `${day(first)} to ${day(last)}`);
}

export function when(stamp) {
  return new Date(stamp).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });
}

export function titleOf(programme) {
  return programme.title || programme.show || programme.video;
}

export function capital(text) {
  return text && text[0].toUpperCase() + text.slice(1);
}

/** About `size` characters of whole words, with the one at `index` among them. */
export function around(text, index, size) {
  if (!text) return "";
  const from = index < 0.7 * size ? 0 : Math.min(index - size / 3, text.length - size);
  const start = from > 0 ? text.indexOf(" ", from) + 1 : 0;
  const end = text.indexOf(" ", start + size);
  return `${start ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
}
