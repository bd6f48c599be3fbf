// Stretches a picture over the canvas, as a blit does.
uniform sampler2D picture;
writeonly uniform image2D canvas;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(canvas);
    if (any(greaterThanEqual(pixel, size)))
        return;
    imageStore(canvas, pixel,
               size == textureSize(picture, 0)
                   ? texelFetch(picture, pixel, 0)
                   : textureLod(picture, (vec2(pixel) + 0.5) / vec2(size), 0.0));
}
