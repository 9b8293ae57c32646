// Water, lava and slime. The ripples stand still, so that an idle page draws nothing.

// These match LiquidKind.
const OCEAN = 1u;
const MAGMA = 2u;
const SLIME = 3u;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) depth: f32,
    @location(2) @interpolate(flat, either) kind: u32,
}

@vertex
fn vertex(@location(0) point: vec4f, @location(1) kind: u32, instance: Instance) -> Varyings {
    let position = placed(instance, vec4f(point.xyz, 1.0));
    return Varyings(to_clip(position), position, point.w, kind);
}

fn water(in: Varyings, slope: vec2f, swell: f32) -> vec4f {
    let first = select(0u, 2u, in.kind == OCEAN);
    let deepness = 1.0 - exp(-max(in.depth, 0.0) / 9.0);
    let body = mix(globals.water[first], globals.water[first + 1u], deepness).rgb;

    let normal = normalize(vec3f(slope, 1.0));
    let view = towards_eye(in.position);
    let mirrored = reflect(-view, normal);
    let fresnel = 0.1 + 0.6 * pow(1.0 - abs(dot(view, normal)), 4.0);
    let glint = 0.5 * pow(saturate(dot(mirrored, globals.towards_sun.xyz)), 90.0);
    let foam = 0.3 * ramp(0.9, 0.1, in.depth + swell * 0.5);
    let surface = mix(body * daylight(normal, 0.0), sky_colour(abs(mirrored)), fresnel);
    let opacity = mix(0.4, 1.0, max(ramp(0.0, 14.0, in.depth), fresnel));
    return vec4f(surface + globals.sun.rgb * glint + foam, opacity);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let world = in.position.xy + globals.eye.xy;
    let yards_per_pixel = length(fwidth(in.position.xy));
    if is_cut_away(in.position) {
        discard;
    }
    let turned = vec2f(0.8 * world.x + 0.6 * world.y, 0.8 * world.y - 0.6 * world.x);
    let swell = noise(turned / vec2f(9.0, 4.0));
    let ripple = noise(world / vec2f(1.1, 1.9) + swell.yz * 0.3);
    let slope = 0.05 * swell.yz * ramp(5.0, 0.5, yards_per_pixel) + 0.06 * ripple.yz * ramp(1.2, 0.1, yards_per_pixel);
    let crust = 0.65 * swell.x + 0.35 * ripple.x;

    var colour: vec4f;
    if in.kind == MAGMA {
        colour = vec4f(mix(vec3f(1.0, 0.62, 0.1), vec3f(0.5, 0.07, 0.02), smoothstep(0.25, 0.75, crust)), 1.0);
    } else if in.kind == SLIME {
        colour = vec4f(mix(vec3f(0.36, 0.62, 0.1), vec3f(0.1, 0.28, 0.06), crust), 0.93);
    } else {
        colour = water(in, slope, ripple.x);
    }
    return vec4f(fogged(colour.rgb, in.position), 1.0) * colour.a;
}
