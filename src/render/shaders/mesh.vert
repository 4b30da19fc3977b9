// Takes a cooked vertex through its shapes, then its skin.
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec2 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec2 in_uv0;
layout(location = 4) in vec2 in_uv1;
layout(location = 5) in vec4 in_color;
layout(location = 6) in uvec4 in_joints;
layout(location = 7) in vec4 in_weights;
layout(location = 8) in uint in_first_delta;
layout(location = 9) in uint in_end_delta;

// Three rows a matrix.
uniform samplerBuffer matrices;
// For each shape, what multiplies a delta's position and its normal.
uniform samplerBuffer shape_weights;
uniform usamplerBuffer shape_deltas;

// A blended surface is drawn by two programs, which must agree on its depth.
invariant gl_Position;
out vec3 world_position;
centroid out vec3 world_normal;
out vec4 world_tangent;
centroid out vec4 vertex_color;
out vec4 uv_sets;

vec3 from_octahedron(vec2 point) {
    vec3 direction = vec3(point, 1.0 - abs(point.x) - abs(point.y));
    float under = max(-direction.z, 0.0);
    direction.xy += mix(vec2(under), vec2(-under), greaterThanEqual(point, vec2(0.0)));
    return normalize(direction);
}

void apply_shapes(inout vec3 position, inout vec3 normal) {
    for (int index = int(in_first_delta); index < int(in_end_delta); ++index) {
        uvec3 delta = texelFetch(shape_deltas, index).xyz;
        vec2 weight = texelFetch(shape_weights, draw.first_weight + int(delta.x & 0xFFFFu)).xy;
        position += weight.x * vec3(ivec3(delta.x, delta.y << 16, delta.y) >> 16);
        normal += weight.y * unpackSnorm4x8(delta.z).xyz;
    }
}

mat3x4 rows_of(uint joint) {
    int first = 3 * (draw.first_matrix + int(joint));
    return mat3x4(texelFetch(matrices, first), texelFetch(matrices, first + 1), texelFetch(matrices, first + 2));
}

void main() {
    vec3 position = draw.position_min.xyz + draw.position_size.xyz * in_position;
    vec3 normal = from_octahedron(in_normal);
    if (draw.first_weight >= 0) apply_shapes(position, normal);

    mat3x4 rows = rows_of(draw.skinned ? in_joints.x : 0u);
    if (draw.skinned) {
        rows = rows * in_weights.x + rows_of(in_joints.y) * in_weights.y + rows_of(in_joints.z) * in_weights.z +
               rows_of(in_joints.w) * in_weights.w;
    }
    world_position = vec4(position, 1.0) * rows;

    // Cofactors keep a normal square to its surface under any scale, but a mirror turns them inward.
    mat3 cofactors = mat3(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz),
                          cross(rows[0].xyz, rows[1].xyz));
    float handedness = dot(rows[0].xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    world_normal = unit(normal * cofactors) * handedness;
    world_tangent = vec4(unit(vec4(in_tangent.xyz, 0.0) * rows), in_tangent.w * handedness);
    vertex_color = draw.has_colors ? in_color : vec4(1.0);
    uv_sets = vec4(draw.uv_ranges[0].xy + draw.uv_ranges[0].zw * in_uv0,
                   draw.uv_ranges[1].xy + draw.uv_ranges[1].zw * in_uv1);

#ifdef OUTLINE
    float screen_height = 2.0 * length(frame.ray_up.xyz) * dot(world_position - frame.eye.xyz, frame.ray_center.xyz);
    float width = material.outline_width * (material.outline_on_screen ? screen_height : draw.scale);
    if (HAS(outlineWidth_channel)) {
        width *= textureLod(outlineWidth_map, channel_uv(outlineWidth_channel, uv_sets), 0.0).g;
    }
    world_position += world_normal * width;
#endif

#ifdef SHADOW
    gl_Position = frame.sun_projection * vec4(world_position, 1.0);
#else
    gl_Position = frame.view_projection * vec4(world_position, 1.0);
#endif
}
