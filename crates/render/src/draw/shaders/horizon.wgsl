// Coarse ground, wherever no tile is drawn.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) colour: vec3f,
}

@vertex
fn vertex(@location(0) world: vec3f, @location(1) colour: vec4f) -> Varyings {
    // The horizon has no water, so from above sea level the sea floor stands in for the sea.
    let height = select(world.z, max(world.z, 0.0), globals.eye.z > 0.0);
    let position = vec3f(world.xy, height) - globals.eye.xyz;
    return Varyings(to_clip(position), position, colour.rgb);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return vec4f(fogged(in.colour, in.position), 1.0);
}
