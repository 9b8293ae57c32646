// What lies behind everything: the sky, and a grid where there is no ground.

const VOID = vec3f(0.075, 0.085, 0.11);
const FLOOR = vec3f(0.17, 0.19, 0.235);
const LINE = vec3f(0.42, 0.47, 0.56);

struct Varyings {
    @builtin(position) clip: vec4f,
    // On the near plane.
    @location(0) position: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let near = globals.relative_from_clip * vec4f(corner, 0.0, 1.0);
    return Varyings(vec4f(corner, 0.9999999, 1.0), near.xyz / near.w);
}

// Lines a pixel wide, which fade before they crowd.
fn lines(world: vec2f, yards_per_pixel: vec2f, spacing: f32) -> f32 {
    let pixels_apart = spacing / yards_per_pixel;
    let pixels_off = abs(fract(world / spacing + 0.5) - 0.5) * pixels_apart;
    let strength = saturate(globals.pixel_ratio - pixels_off) * saturate((pixels_apart - 4.0) / 16.0);
    return max(strength.x, strength.y);
}

fn sky(direction: vec3f) -> vec3f {
    let overhead = direction.xy / (max(direction.z, 0.0) + 0.12);
    let puffs = 0.56 * noise(overhead * 1.1).x + 0.29 * noise(overhead * 2.7).x + 0.15 * noise(overhead * 6.3).x;
    let cloud = smoothstep(0.5, 0.85, puffs) * ramp(0.02, 0.2, direction.z);
    let cloud_colour = min(globals.fog_colour.rgb * 1.15 + 0.12, vec3f(1.0));
    let closeness = saturate(dot(direction, globals.towards_sun.xyz));
    let glare = 0.25 * pow(closeness, 40.0) + 2.0 * pow(closeness, 2500.0);
    return mix(sky_colour(direction), cloud_colour, 0.7 * cloud) + globals.sun.rgb * glare;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let direction = -towards_eye(in.position);
    let reach = clamp((globals.grid_height - in.position.z) / direction.z, -1.0, 1e5);
    let on_grid = in.position + direction * reach;
    let world = on_grid.xy + globals.eye.xy;
    let yards_per_pixel = max(fwidth(on_grid.xy), vec2f(1e-5));

    var colour = VOID;
    if globals.has_sky > 0.0 {
        colour = sky(direction);
    }
    if globals.has_grid > 0.0 && reach > 0.0 {
        let fine = 0.4 * lines(world, yards_per_pixel, 10.0);
        let coarse = 0.8 * lines(world, yards_per_pixel, 100.0);
        let ground = mix(FLOOR, LINE, max(max(fine, coarse), lines(world, yards_per_pixel, 1000.0)));
        let haze = (1.0 - exp(-reach / 2500.0)) * (1.0 - globals.eye.w);
        colour = mix(ground, colour, haze);
    }
    return vec4f(colour, 1.0);
}
