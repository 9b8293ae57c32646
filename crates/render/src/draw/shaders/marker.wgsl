// Symbols of a fixed size on the screen, drawn from signed distances in units of their radius.

// These match the enums of plan/marker.rs.
const DIAMOND = 1u;
const TRIANGLE = 2u;
const SQUARE = 3u;
const HEXAGON = 4u;
const ARROW = 5u;
const RING = 6u;
const HOLLOW = 0u;
const HALF = 1u;
const EXCLAMATION = 1u;
const LETTER_A = 2u;
const LETTER_B = 3u;

const INK = vec3f(0.06, 0.07, 0.1);

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) point: vec2f,
    @location(1) colour: vec4f,
    @location(2) radius: f32,
    // Shape, fill and glyph.
    @location(3) @interpolate(flat, either) style: vec3u,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    // CSS pixels, depth and radius.
    @location(0) place: vec4f,
    @location(1) turn: f32,
    @location(2) colour: vec4f,
    @location(3) style: vec4u,
) -> Varyings {
    let corner = (vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0) * (1.35 * place.w + 2.0);
    let clip = ((place.xy + corner) / globals.size.xy * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let point = mat2x2f(cos(turn), sin(turn), -sin(turn), cos(turn)) * corner / place.w;
    return Varyings(vec4f(clip, place.z, 1.0), point, colour, place.w, style.xyz);
}

fn outline(shape: u32, point: vec2f) -> f32 {
    let p = abs(point);
    switch shape {
        case DIAMOND: { return (p.x + p.y - 1.3) * 0.707; }
        case TRIANGLE: { return max(0.866 * p.x - 0.5 * point.y - 0.6, point.y - 0.75); }
        case SQUARE: { return max(p.x, p.y) - 0.85; }
        case HEXAGON: { return max(p.x, 0.5 * p.x + 0.866 * p.y) - 0.95; }
        case ARROW: { return max(0.92 * p.x - 0.39 * point.y - 0.45, 0.87 * point.y - 0.5 * p.x - 0.4); }
        default: { return length(p) - 1.0; }
    }
}

fn stroke(point: vec2f, start: vec2f, end: vec2f) -> f32 {
    let along = end - start;
    return distance(point, start + along * saturate(dot(point - start, along) / dot(along, along)));
}

fn bowl(point: vec2f, centre: vec2f) -> f32 {
    return abs(length(max(point - centre, vec2f(0.0, -9.0))) - 0.25) + max(-0.25 - point.x, 0.0);
}

fn glyph(kind: u32, point: vec2f) -> f32 {
    switch kind {
        case EXCLAMATION: {
            return min(stroke(point, vec2f(0.0, -0.55), vec2f(0.0, 0.08)), distance(point, vec2f(0.0, 0.52)));
        }
        case LETTER_A: {
            let p = vec2f(abs(point.x), point.y);
            return min(stroke(p, vec2f(0.0, -0.52), vec2f(0.4, 0.45)), stroke(p, vec2f(0.0, 0.2), vec2f(0.27, 0.2)));
        }
        case LETTER_B: {
            let p = vec2f(point.x, abs(point.y));
            return min(stroke(p, vec2f(-0.27, 0.0), vec2f(-0.27, 0.5)), bowl(p, vec2f(0.1, 0.25)));
        }
        default: { return 9.0; }
    }
}

// How much of a pixel lies inside an edge this many CSS pixels away.
fn cover(pixels: f32) -> f32 {
    return saturate(0.5 - pixels * globals.pixel_ratio);
}

fn symbol(in: Varyings) -> vec4f {
    let edge = outline(in.style.x, in.point) * in.radius;
    let colour = vec4f(in.colour.rgb, 1.0);
    let ink = vec4f(INK, 1.0);
    if in.style.x == RING {
        return mix(ink * 0.5 * cover(abs(edge) - 1.8), colour, cover(abs(edge) - 1.0));
    }
    let is_empty = in.style.y == HOLLOW || (in.style.y == HALF && in.point.x > 0.0);
    let mark = cover((glyph(in.style.z, in.point) - 0.12) * in.radius);
    let inside = select(mix(colour, ink, mark), mix(ink * 0.45, colour, mark), is_empty);
    let body = mix(colour, inside, cover(edge + min(1.4, 0.3 * in.radius)));
    return mix(ink * 0.8 * cover(edge - 1.0), body, cover(edge));
}

@fragment
fn in_sight(in: Varyings) -> @location(0) vec4f {
    return symbol(in) * in.colour.a;
}

@fragment
fn behind(in: Varyings) -> @location(0) vec4f {
    return symbol(in) * in.colour.a * 0.35;
}
