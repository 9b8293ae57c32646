// Buildings, models and trigger volumes. Each vertex carries its material.

// These match the constants of store/mesh.rs.
const TWO_SIDED = 1u;
const UNLIT = 2u;
const UNFOGGED = 4u;
const CLAMP_U = 8u;
const CLAMP_V = 16u;
const ALPHA_KEY = 32u;
const MIX = 64u;
const REFLECT = 128u;
const ADD = 256u;
const DOUBLE = 512u;

@group(1) @binding(0) var main_page: texture_2d_array<f32>;
@group(1) @binding(1) var overlay_page: texture_2d_array<f32>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) uvs: vec4f,
    @location(3) light: vec4f,
    @location(4) colour: vec4f,
    @location(5) material: vec4u,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) uvs: vec4f,
    // W is the overlay's share.
    @location(2) light: vec4f,
    @location(3) colour: vec4f,
    // W is how far the tint replaces the texture's colour.
    @location(4) normal: vec4f,
    @location(5) tint: vec4f,
    // Layer, overlay layer and flags.
    @location(6) @interpolate(flat, either) material: vec3u,
    // Its colour, and how much it hides.
    @location(7) fog: vec4f,
}

@vertex
fn vertex(in: Vertex, instance: Instance) -> Varyings {
    let position = placed(instance, vec4f(in.position, 1.0));
    let normal = normalize(placed(instance, vec4f(in.normal.xyz, 0.0)) + vec3f(0.0, 0.0, 1e-6));
    let flags = in.material.z;

    let facing = saturate(dot(normal, instance.towards_light.xyz));
    let indoors = 2.0 * (instance.ambient.rgb + instance.direct.rgb * facing);
    var light = 2.0 * in.light.rgb + in.light.a * mix(daylight(normal, 0.0), indoors, instance.ambient.a);
    if (flags & UNLIT) != 0u {
        light = vec3f(1.0);
    }
    var uvs = in.uvs;
    if (flags & REFLECT) != 0u {
        uvs = vec4f(uvs.xy, reflect(-towards_eye(position), normal).xy * 0.5 + 0.5);
    }
    let is_indoors = max(1.0 - in.light.a, instance.ambient.a);
    let fog_colour = mix(globals.fog_colour, globals.room_fog_colour, is_indoors).rgb;
    let fog = fog_at(position, mix(globals.fog_ranges.xy, globals.fog_ranges.zw, is_indoors));
    return Varyings(
        to_clip(position),
        position,
        uvs,
        vec4f(light, f32(in.material.w) / 255.0),
        in.colour,
        vec4f(normal, instance.direct.a),
        instance.tint,
        in.material.xyz,
        vec4f(fog_colour, select(fog, 0.0, (flags & UNFOGGED) != 0u)),
    );
}

fn has(in: Varyings, flag: u32) -> bool {
    return (in.material.z & flag) != 0u;
}

// The lit colour, and the texture's alpha.
fn shade(in: Varyings) -> vec4f {
    let dx = dpdx(in.uvs);
    let dy = dpdy(in.uvs);
    let margin = 0.5 / vec2f(textureDimensions(main_page));
    let is_clamped = vec2<bool>(has(in, CLAMP_U), has(in, CLAMP_V));
    let uv = select(in.uvs.xy, clamp(in.uvs.xy, margin, 1.0 - margin), is_clamped);
    var texel = textureSampleGrad(main_page, repeating, uv, in.material.x, dx.xy, dy.xy);
    var shine = vec3f(0.0);
    if has(in, MIX | REFLECT) {
        let overlay = textureSampleGrad(overlay_page, repeating, in.uvs.zw, in.material.y, dx.zw, dy.zw);
        if has(in, MIX) {
            texel = vec4f(mix(texel.rgb, overlay.rgb, in.light.w), texel.a);
        } else {
            shine = overlay.rgb * texel.rgb * texel.a;
        }
    }
    texel *= in.colour;
    let lit = texel.rgb * in.light.rgb + shine;
    // A tinted figure keeps some brightness of its own, so that it shows in the dark.
    let tinted = in.tint.rgb * (0.38 + dot(lit, vec3f(0.33)));
    return vec4f(mix(lit, tinted, in.normal.w), texel.a);
}

fn solid(in: Varyings, colour: vec4f) -> vec4f {
    return vec4f(mix(colour.rgb, in.fog.rgb, in.fog.a), 1.0);
}

fn is_hole(in: Varyings, alpha: f32, is_front: bool) -> bool {
    let is_keyed_out = has(in, ALPHA_KEY) && alpha < 0.5;
    return is_keyed_out || !(is_front || has(in, TWO_SIDED)) || is_cut_away(in.position);
}

@fragment
fn opaque(in: Varyings) -> @location(0) vec4f {
    return solid(in, shade(in));
}

// Also draws ghosts.
@fragment
fn cutout(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let colour = shade(in);
    if is_hole(in, colour.a, is_front) {
        discard;
    }
    return solid(in, colour) * in.tint.a;
}

@fragment
fn blend(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let colour = shade(in);
    if is_hole(in, 1.0, is_front) {
        discard;
    }
    let added = vec4f(colour.rgb * (1.0 - in.fog.a), 0.0);
    return select(solid(in, colour), added, has(in, ADD)) * colour.a * in.tint.a;
}

// The blend doubles what this returns, so a half changes nothing.
@fragment
fn multiply(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let colour = shade(in).rgb * select(0.5, 1.0, has(in, DOUBLE));
    if is_hole(in, 1.0, is_front) {
        discard;
    }
    return vec4f(mix(colour, vec3f(0.5), in.fog.a), 1.0);
}

// Glass, with a line wherever U or V is a whole number. The tint's alpha is how brightly it glows.
@fragment
fn volume(in: Varyings) -> @location(0) vec4f {
    let uv = in.uvs.xy;
    let pixels_off = abs(uv - round(uv)) / max(fwidth(uv), vec2f(1e-6));
    let line = saturate(1.3 * globals.pixel_ratio - min(pixels_off.x, pixels_off.y));
    let rim = pow(1.0 - min(abs(dot(normalize(in.normal.xyz), towards_eye(in.position))), 1.0), 3.0);
    let opacity = saturate(in.tint.a * (0.5 + rim) + line * (0.35 + in.tint.a));
    return vec4f(in.tint.rgb, 1.0) * opacity * (1.0 - in.fog.a);
}
