// Shows stored bytes without changing them: as text if they are text, and otherwise in hexadecimal.

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

// Control characters but for white space, and the marks that are invisible or that reorder the text around them.
const UNSHOWABLE = /[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069\ufeff]/u;
const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|[{[]\s*[}\]]|[{}[\],:]|[^\s{}[\],:"]+/g;
const MAX_INDENT = 20;

/** `{bytes, text}`, where text is null for binary data. */
export function decode(base64) {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  try {
    const text = utf8.decode(bytes);
    return { bytes, text: UNSHOWABLE.test(text) ? null : text };
  } catch {
    return { bytes, text: null };
  }
}

export function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

export function hexDump(bytes) {
  const lines = [];
  for (let start = 0; start < bytes.length; start += 16) {
    const line = bytes.subarray(start, start + 16);
    const letters = Array.from(line, (byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "."));
    lines.push(`${start.toString(16).padStart(6, "0")}  ${hex(line).padEnd(47)}  ${letters.join("")}`);
  }
  return lines.join("\n");
}

/** Lays out JSON, and leaves other text alone. Parsing and printing it would round large numbers and drop keys. */
export function indented(text) {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, MAX_INDENT))}`;
  const laidOut = text.match(JSON_TOKEN).map((token) => {
    if (token === "{" || token === "[") {
      depth++;
      return token + newLine();
    }
    if (token === "}" || token === "]") {
      depth--;
      return newLine() + token;
    }
    if (token === ",") return token + newLine();
    return token === ":" ? ": " : token;
  });
  return laidOut.join("");
}
