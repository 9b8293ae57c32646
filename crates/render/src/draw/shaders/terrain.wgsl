// A tile. A vertex's place in the grid follows from its index.

const CELL_SIZE = 1600.0 / 3.0 / 128.0;
const BORDER = vec3f(1.0, 0.93, 0.7);

struct Tile {
    // Row and column.
    place: vec4u,
    // Four texture layers, whether they are used, a tint, and a bit for each side on a border.
    chunks: array<vec4u, 256>,
}

@group(1) @binding(0) var<uniform> tile: Tile;
@group(1) @binding(1) var blend_map: texture_2d<f32>;
@group(2) @binding(0) var page_0: texture_2d_array<f32>;
@group(2) @binding(1) var page_1: texture_2d_array<f32>;
@group(2) @binding(2) var page_2: texture_2d_array<f32>;
@group(2) @binding(3) var page_3: texture_2d_array<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) colour: vec3f,
    // Column and row within the chunk, from 0 to 8.
    @location(3) cell: vec2f,
    @location(4) @interpolate(flat, either) chunk: vec4u,
    @location(5) @interpolate(flat, either) first_cell: vec2f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) height: f32,
    @location(1) normal: vec4f,
    @location(2) colour: vec4f,
) -> Varyings {
    let chunk = index / 145u;
    let within = index % 145u;
    var cell = vec2f(f32(within % 17u), f32(within / 17u));
    if cell.x > 8.5 {
        cell += vec2f(-8.5, 0.5);
    }
    let first_cell = vec2f(f32(chunk % 16u), f32(chunk / 16u)) * 8.0;
    let cells_from_origin = 4096.0 - (vec2f(tile.place.xy) * 128.0 + (first_cell + cell).yx);
    let position = vec3f(cells_from_origin * CELL_SIZE, height) - globals.eye.xyz;
    return Varyings(to_clip(position), position, normal.xyz, colour.rgb, cell, tile.chunks[chunk], first_cell);
}

fn bytes(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u);
}

// The colour, and the baked shadow.
fn painted(in: Varyings, dx: vec2f, dy: vec2f) -> vec4f {
    // Staying half a pixel inside the chunk keeps its neighbour's layers out.
    let pixel = in.first_cell * 8.0 + 0.5 + saturate(in.cell / 8.0) * 63.0;
    let shares = textureSampleLevel(blend_map, repeating, pixel / 1024.0, 0.0);
    let layers = bytes(in.chunk.x);
    let rest = saturate(1.0 - shares.r - shares.g - shares.b);
    var colour = rest * textureSampleGrad(page_0, repeating, in.cell, layers.x, dx, dy).rgb;
    if shares.r > 0.0 {
        colour += shares.r * textureSampleGrad(page_1, repeating, in.cell, layers.y, dx, dy).rgb;
    }
    if shares.g > 0.0 {
        colour += shares.g * textureSampleGrad(page_2, repeating, in.cell, layers.z, dx, dy).rgb;
    }
    if shares.b > 0.0 {
        colour += shares.b * textureSampleGrad(page_3, repeating, in.cell, layers.w, dx, dy).rgb;
    }
    return vec4f(colour * in.colour * 2.0, shares.a);
}

// Mottles bare ground, so that walking over it can be seen.
fn bare(in: Varyings, cells_per_pixel: f32) -> vec4f {
    let world = in.position.xy + globals.eye.xy;
    let broad = (noise(world / 14.0).x - 0.5) * ramp(3.0, 0.5, cells_per_pixel);
    let fine = (noise(world / 1.3).x - 0.5) * ramp(0.25, 0.03, cells_per_pixel);
    return vec4f(in.colour * (1.0 + 0.1 * broad + 0.09 * fine), 0.0);
}

fn border(in: Varyings, cells_per_pixel: vec2f) -> f32 {
    let is_border = (vec4u(in.chunk.w) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
    let pixels_off = vec4f(in.cell, 8.0 - in.cell) / cells_per_pixel.xyxy;
    let lines = select(vec4f(0.0), saturate(1.3 * globals.pixel_ratio - pixels_off), is_border);
    return max(max(lines.x, lines.y), max(lines.z, lines.w));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let dx = dpdx(in.cell);
    let dy = dpdy(in.cell);
    let cells_per_pixel = max(abs(dx) + abs(dy), vec2f(1e-6));
    if is_cut_away(in.position) {
        discard;
    }
    var ground: vec4f;
    if in.chunk.y != 0u {
        ground = painted(in, dx, dy);
    } else {
        ground = bare(in, max(cells_per_pixel.x, cells_per_pixel.y));
    }
    let tint = vec4f(bytes(in.chunk.z)) / 255.0;
    var colour = mix(ground.rgb, tint.rgb * 0.8, tint.a) * daylight(normalize(in.normal), 0.65 * ground.a);
    colour = mix(colour, BORDER, 0.6 * border(in, cells_per_pixel));
    return vec4f(fogged(colour, in.position), 1.0);
}
