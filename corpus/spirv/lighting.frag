#version 450
// Arrays of structs, a specialized loop bound, calls, continue and shadow sampling.
layout(constant_id = 0) const int LIGHT_COUNT = 3;
layout(constant_id = 1) const bool SHADOWS = true;
struct Light { vec4 position; vec3 colour; float radius; };
layout(set = 0, binding = 0) uniform Scene { vec3 eye; Light lights[LIGHT_COUNT]; } scene;
layout(set = 0, binding = 1) uniform sampler2DArrayShadow shadow_maps;
layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) centroid in vec2 uv;
layout(location = 0) out vec4 colour;

float highlight(vec3 towards, vec3 facing)
{
    return pow(max(dot(reflect(-towards, facing), normalize(scene.eye - position)), 0.0), 16.0);
}

void main()
{
    vec4 base = texture(albedo, uv);
    if (base.a < 0.1)
        discard;
    vec3 total = vec3(0.05), facing = normalize(gl_FrontFacing ? normal : -normal);
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = scene.lights[i];
        vec3 offset = light.position.xyz - position;
        if (length(offset) > light.radius)
            continue;
        float lit = SHADOWS ? texture(shadow_maps, vec4(offset.xy, i, offset.z)) : 1.0;
        total += lit * light.colour * (clamp(dot(facing, normalize(offset)), 0.0, 1.0) + highlight(normalize(offset), facing));
    }
    colour = vec4(total * base.rgb, base.a);
}
