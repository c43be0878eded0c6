#version 450
// Exact float arithmetic on vectors and matrices, with uniforms, push constants and specialization.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int STEPS = 2;
layout(constant_id = 2) const float DRAG = 0.5;
struct Particle { vec4 position; vec3 velocity; float age; };
layout(set = 0, binding = 0) buffer Particles { Particle particles[]; };
layout(set = 0, binding = 1) uniform World { mat3 spin; vec3 winds[STEPS + 1]; } world;
layout(push_constant) uniform Clock { float step; } clock;

void main()
{
    uint self = gl_GlobalInvocationID.x;
    if (self >= particles.length())
        return;
    Particle particle = particles[self];
    for (int i = 0; i <= STEPS; i++) {
        particle.velocity = particle.velocity * DRAG + world.winds[i];
        particle.position.xyz += world.spin * particle.velocity;
        if (particle.position.y < 0.0)
            particle.position.y = -particle.position.y;
    }
    precise float age = floor(particle.age + clock.step) - sign(particle.position.w);
    particle.age = min(age, 100.0);
    particles[self] = particle;
}
