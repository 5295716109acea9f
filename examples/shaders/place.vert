#version 450
layout(push_constant) uniform Camera { mat4 view; };
layout(location = 0) in vec3 position;
layout(location = 0) out vec3 normal;

void main()
{
    normal = position;
    gl_Position = view * vec4(position, 1.0);
}
