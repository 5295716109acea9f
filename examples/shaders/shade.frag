#version 450
layout(constant_id = 0) const int LIGHTS = 4;
layout(constant_id = 1) const bool FOG = true;
layout(binding = 0) uniform Scene { vec4 lights[8]; };
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 colour;

float diffuse(vec4 light)
{
    return max(dot(normalize(normal), light.xyz), 0.0) * light.w;
}

void main()
{
    float brightness = 0.0;
    for (int i = 0; i < LIGHTS; i++)
        brightness += diffuse(lights[i]);
    if (FOG)
        brightness = mix(brightness, 0.5, exp(-gl_FragCoord.z));
    colour = vec4(vec3(brightness), 1.0);
}
