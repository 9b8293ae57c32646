//! Makes textures fit for the device, decoding BC blocks where it cannot.

use glam::Vec3;
use phasescope_mesh::{Texture, TextureFormat};

/// Drops levels that are too large, and decodes what the device would refuse.
/// `None` if no whole level is left.
pub fn fit(mut texture: Texture, largest_side: u32, takes_compressed: bool) -> Option<Texture> {
    while texture.width.max(texture.height) > largest_side {
        let top_level = texture.levels().next()?.2.len();
        texture.pixels.drain(..top_level);
        texture.width = (texture.width / 2).max(1);
        texture.height = (texture.height / 2).max(1);
    }
    if texture.width == 0 || texture.height == 0 || texture.levels().next().is_none() {
        return None;
    }
    // WebGL2 wants whole blocks at every level but the last few, which only powers of two give.
    let has_whole_blocks = [texture.width, texture.height]
        .iter()
        .all(|side| side.is_power_of_two() && *side >= 4);
    if texture.format != TextureFormat::Rgba8 && !(takes_compressed && has_whole_blocks) {
        let decode = |(width, height, bytes)| to_rgba(texture.format, width, height, bytes);
        texture.pixels = texture.levels().map(decode).collect::<Vec<_>>().concat();
        texture.format = TextureFormat::Rgba8;
    }
    Some(texture)
}

/// The mean colour, taken from the smallest level.
pub fn mean_colour(texture: &Texture) -> Vec3 {
    let Some((width, height, bytes)) = texture.levels().last() else {
        return Vec3::ZERO;
    };
    let pixels = to_rgba(texture.format, width, height, bytes);
    let colour = |[r, g, b, _]: &[u8; 4]| Vec3::new(f32::from(*r), f32::from(*g), f32::from(*b));
    let sum: Vec3 = pixels.as_chunks().0.iter().map(colour).sum();
    sum / (width * height) as f32 / 255.0
}

fn to_rgba(format: TextureFormat, width: u32, height: u32, bytes: &[u8]) -> Vec<u8> {
    let decode_block = match format {
        TextureFormat::Rgba8 => return bytes.to_vec(),
        TextureFormat::Bc1 => bcdec_rs::bc1,
        TextureFormat::Bc2 => bcdec_rs::bc2,
        TextureFormat::Bc3 => bcdec_rs::bc3,
    };
    let (width, height) = (width as usize, height as usize);
    let blocks_across = width.div_ceil(4);
    let pitch = blocks_across * 16;
    let mut padded = vec![0; pitch * height.next_multiple_of(4)];
    for (index, block) in bytes.chunks_exact(format.block().1 as usize).enumerate() {
        let start = index / blocks_across * 4 * pitch + index % blocks_across * 16;
        decode_block(block, &mut padded[start..], pitch);
    }
    let rows = padded.chunks(pitch).take(height);
    rows.map(|row| &row[..width * 4])
        .collect::<Vec<_>>()
        .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RED_BLOCK: [u8; 8] = [0x00, 0xf8, 0, 0, 0, 0, 0, 0];

    fn red(width: u32, height: u32, blocks: usize) -> Texture {
        Texture {
            width,
            height,
            format: TextureFormat::Bc1,
            pixels: RED_BLOCK.repeat(blocks),
        }
    }

    #[test]
    fn a_size_that_is_not_whole_blocks_is_decoded_even_where_bc_is_taken() {
        let fitted = fit(red(6, 2, 2), 2048, true).unwrap();
        assert_eq!(fitted.format, TextureFormat::Rgba8);
        assert_eq!(fitted.pixels, [255, 0, 0, 255].repeat(12));
    }

    #[test]
    fn an_oversized_texture_starts_at_its_first_level_that_fits() {
        assert_eq!(fit(red(8, 8, 5), 4, true), Some(red(4, 4, 1)));
        assert_eq!(fit(red(8, 8, 4), 4, true), None);
    }

    #[test]
    fn a_texture_without_one_whole_level_is_refused() {
        assert_eq!(fit(red(8, 8, 3), 2048, true), None);
        assert_eq!(fit(red(0, 8, 3), 2048, true), None);
    }
}
