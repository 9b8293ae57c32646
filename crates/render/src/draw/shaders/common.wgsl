// Put before every shader. Positions are relative to the eye unless named `world`.

struct Globals {
    clip_from_relative: mat4x4f,
    relative_from_clip: mat4x4f,
    // W is 1 in a view from above.
    eye: vec4f,
    towards_sun: vec4f,
    ambient: vec4f,
    sun: vec4f,
    sky: array<vec4f, 5>,
    fog_colour: vec4f,
    // Shallow and deep for rivers, then for oceans.
    water: array<vec4f, 4>,
    // Nothing inside this box is drawn.
    cut_min: vec4f,
    cut_max: vec4f,
    room_fog_colour: vec4f,
    // Start and end outdoors, then in the room that holds the eye.
    fog_ranges: vec4f,
    // In CSS pixels.
    size: vec4f,
    pixel_ratio: f32,
    grid_height: f32,
    has_grid: f32,
    has_sky: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var repeating: sampler;

struct Instance {
    @location(6) x: vec4f,
    @location(7) y: vec4f,
    @location(8) z: vec4f,
    // Alpha is opacity.
    @location(9) tint: vec4f,
    // Alpha is 1 where this light replaces daylight. Both colours are halved.
    @location(10) ambient: vec4f,
    // Alpha is how far the tint replaces the texture's colour.
    @location(11) direct: vec4f,
    @location(12) towards_light: vec4f,
}

fn placed(instance: Instance, point: vec4f) -> vec3f {
    return vec3f(dot(instance.x, point), dot(instance.y, point), dot(instance.z, point));
}

fn to_clip(position: vec3f) -> vec4f {
    return globals.clip_from_relative * vec4f(position, 1.0);
}

fn ramp(start: f32, end: f32, value: f32) -> f32 {
    return saturate((value - start) / (end - start));
}

fn towards_eye(position: vec3f) -> vec3f {
    return select(normalize(-position), vec3f(0.0, 0.0, 1.0), globals.eye.w > 0.0);
}

fn daylight(normal: vec3f, shadow: f32) -> vec3f {
    let facing = dot(normal, globals.towards_sun.xyz);
    // The ambient term varies a little too, or all that faces away from the sun would be flat.
    let ambient = globals.ambient.rgb * (0.95 + 0.15 * facing);
    return ambient + globals.sun.rgb * saturate(facing) * (1.0 - shadow);
}

// Stops short of 1 until far beyond the fog's end, which leaves the horizon as a silhouette.
fn fog_at(position: vec3f, range: vec2f) -> f32 {
    let distance = length(position);
    let fog = 0.8 * ramp(range.x, range.y, distance) + 0.2 * ramp(range.y, range.y + 3500.0, distance);
    return fog * (1.0 - globals.eye.w);
}

fn fogged(colour: vec3f, position: vec3f) -> vec3f {
    return mix(colour, globals.fog_colour.rgb, fog_at(position, globals.fog_ranges.xy));
}

fn is_cut_away(position: vec3f) -> bool {
    return all(position > globals.cut_min.xyz) && all(position < globals.cut_max.xyz);
}

fn sky_colour(direction: vec3f) -> vec3f {
    let height = direction.z;
    var colour = mix(globals.fog_colour, globals.sky[4], ramp(0.0, 0.03, height));
    colour = mix(colour, globals.sky[3], ramp(0.03, 0.08, height));
    colour = mix(colour, globals.sky[2], ramp(0.08, 0.18, height));
    colour = mix(colour, globals.sky[1], ramp(0.18, 0.38, height));
    return mix(colour, globals.sky[0], ramp(0.38, 1.0, height)).rgb;
}

fn hash(cell: vec2i) -> f32 {
    var bits = bitcast<u32>(cell.x) * 0x9e3779b1u + bitcast<u32>(cell.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 13u)) & 0xffffu) / 65535.0;
}

// Smooth noise from 0 to 1, and its slope.
fn noise(point: vec2f) -> vec3f {
    let cell = vec2i(floor(point));
    let within = fract(point);
    let eased = within * within * (3.0 - 2.0 * within);
    let low = vec2f(hash(cell), hash(cell + vec2i(0, 1)));
    let high = vec2f(hash(cell + vec2i(1, 0)), hash(cell + vec2i(1, 1)));
    let sides = mix(low, high, eased.x);
    let slope = vec2f(mix(high.x - low.x, high.y - low.y, eased.y), sides.y - sides.x);
    return vec3f(mix(sides.x, sides.y, eased.y), slope * 6.0 * within * (1.0 - within));
}
