#version 450
// Nested loops with early exits, out parameters and a depth write.
layout(location = 0) noperspective in vec2 screen;
layout(location = 0) out vec4 colour;

float field(vec3 point, out int material)
{
    float nearest = point.y + 1.0;
    material = 0;
    for (int i = 1; i <= 3; i++) {
        float sphere = distance(mod(point, 4.0), vec3(i)) - 0.5;
        if (sphere < nearest) {
            nearest = sphere;
            material = i;
        }
    }
    return nearest;
}

void main()
{
    vec3 ray = normalize(vec3(screen, 1.0));
    float travelled = 0.0;
    int material, steps = 0;
    do {
        float gap = field(ray * travelled, material);
        if (gap < 0.001)
            break;
        travelled += gap;
        if (travelled > 50.0) {
            colour = vec4(0.0);
            gl_FragDepth = 1.0;
            return;
        }
    } while (++steps < 64);
    colour = mix(vec4(material) / 3.0, vec4(1.0), smoothstep(0.0, 50.0, travelled)) * exp2(-0.02 * steps);
    gl_FragDepth = travelled / 50.0;
}
