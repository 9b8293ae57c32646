// Measures of screenshots, as decoded by pngjs.

/** The share of pixels, from 0 to 1, for which `matches([r, g, b], offset)` holds. */
export function share(picture, matches) {
  let count = 0;
  for (let offset = 0; offset < picture.data.length; offset += 4) {
    if (matches(picture.data.subarray(offset, offset + 3), offset)) count += 1;
  }
  return count / (picture.width * picture.height);
}

/** The share of pixels that plainly differ between two pictures of one size. */
export function difference(first, second) {
  return share(first, (colour, offset) =>
    colour.some((value, channel) => Math.abs(value - second.data[offset + channel]) > 12),
  );
}

/** How many colours the picture has, at four bits a channel. A blank canvas has one. */
export function colourCount({ data }) {
  const colours = new Set();
  for (let offset = 0; offset < data.length; offset += 4) {
    colours.add(((data[offset] >> 4) << 8) | ((data[offset + 1] >> 4) << 4) | (data[offset + 2] >> 4));
  }
  return colours.size;
}
