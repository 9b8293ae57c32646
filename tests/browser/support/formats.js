// Small game files, for tests that need a few rows or one tile.

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** Each row gives its fields by number. A string is stored as one, and a fraction as a float. */
export function dbc(fieldCount, ...rows) {
  let strings = "\0";
  const records = rows.map((row) => {
    const record = Buffer.alloc(4 * fieldCount);
    for (const [field, value] of Object.entries(row)) {
      if (typeof value === "string") {
        record.writeInt32LE(strings.length, 4 * field);
        strings += `${value}\0`;
      } else if (Number.isInteger(value)) record.writeInt32LE(value, 4 * field);
      else record.writeFloatLE(value, 4 * field);
    }
    return record;
  });
  return join("WDBC", words(rows.length, fieldCount, 4 * fieldCount, strings.length), ...records, strings);
}

/** A server's tile of one area, level at height 0. */
export function serverTile(area) {
  const header = words(10, 15595, 44, 8, 52, 16, 0, 0, 0, 0);
  return join("MAPS", header, "AREA", words(1 | (area << 16)), "MHGT", words(1, 0, 0));
}

/** A tone, in one channel of 8 bits. */
export function wav(seconds) {
  const RATE = 8000;
  const samples = Uint8Array.from({ length: seconds * RATE }, (_, at) => 128 + 40 * Math.sin(at / 4));
  const format = words(16, 1 | (1 << 16), RATE, RATE, 1 | (8 << 16));
  return join("RIFF", words(36 + samples.length), "WAVEfmt ", format, "data", words(samples.length), samples);
}
