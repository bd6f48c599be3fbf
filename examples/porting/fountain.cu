// A freeglut program on Ferry, in the style of older interop code. Its particles live in its own
// vertex buffer, and a kernel adds a glow to what GL has drawn, which it reads with tex2D.
#define GL_GLEXT_PROTOTYPES
#include <GL/freeglut.h>
#include <err.h>
#include <ferry.h>

#include <vector>

constexpr int SIDE = 512, PARTICLES = 4096;

static ferry *interop;
static ferry_channel *particles, *scene, *glow;
static GLuint vbo, framebuffer, glow_texture;

static void check(ferry_status status) {
    if (status != FERRY_OK)
        errx(EXIT_FAILURE, "%s", ferry_last_error());
}

static void check(cudaError_t error) {
    if (error != cudaSuccess)
        errx(EXIT_FAILURE, "%s", cudaGetErrorString(error));
}

// Each particle is a position and a velocity. It bounces off the floor and the walls.
static __global__ void fall(float4 *all) {
    float4 &p = all[blockIdx.x * blockDim.x + threadIdx.x];
    p.w -= 0.0005F;
    p.z = fabsf(p.x + p.z) > 1 ? -p.z : p.z;
    p.w = p.y + p.w < -1 ? -p.w : p.w;
    p.x += p.z;
    p.y += p.w;
}

static __global__ void blur(cudaTextureObject_t drawn, uchar4 *pixels) {
    const int x = threadIdx.x, y = blockIdx.x;
    float near = 0;
    for (int i = 0; i < 49; i++)
        near += tex2D<float4>(drawn, x + i % 7 - 2.5F, y + i / 7 - 2.5F).x / 12;
    const float here = tex2D<float4>(drawn, x + 0.5F, y + 0.5F).x;
    pixels[y * SIDE + x] = make_uchar4(255 * here, 160 * fminf(near, 1), 255 * fminf(near, 1), 255);
}

static void make_gl_objects() {
    std::vector<float4> start(PARTICLES);
    for (int i = 0; i < PARTICLES; i++) {
        const float speed = 0.04F * sqrtf(float(i) / PARTICLES), angle = 2.39996F * i;
        start[i] = {0, -0.5F, speed * cosf(angle), speed * sinf(angle)};
    }
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, PARTICLES * sizeof(float4), start.data(), GL_DYNAMIC_DRAW);
    glVertexPointer(2, GL_FLOAT, sizeof(float4), nullptr);
    glEnableClientState(GL_VERTEX_ARRAY);

    glGenTextures(1, &glow_texture);
    glBindTexture(GL_TEXTURE_2D, glow_texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

static void open_ferry() {
    ferry_desc desc = {};
    desc.get_proc_address = (ferry_gl_loader)glutGetProcAddress;
    check(ferry_open(&desc, &interop));
    warnx("by the %s route: %s", ferry_get_info(interop)->route, ferry_get_info(interop)->why);

    ferry_channel_desc state = {};
    state.object = vbo;
    state.persistent = true;
    check(ferry_channel_create(interop, &state, &particles));

    ferry_channel_desc output = {};
    output.object = glow_texture;
    output.target = GL_TEXTURE_2D;
    check(ferry_channel_create(interop, &output, &glow));

    ferry_channel_desc input = {};
    input.format = FERRY_FORMAT_RGBA8;
    input.width = input.height = SIDE;
    input.backward = input.as_array = true;
    check(ferry_channel_create(interop, &input, &scene));
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           ferry_channel_get_desc(scene)->object, 0);
}

static void step_and_draw_particles() {
    const ferry_frame *frame = nullptr;
    const ferry_view *view = nullptr;
    check(ferry_channel_begin(particles, &frame));
    fall<<<PARTICLES / 256, 256, 0, frame->stream>>>((float4 *)frame->data);
    check(cudaGetLastError());
    check(ferry_channel_submit(particles));
    check(ferry_channel_view(particles, &view));

    check(ferry_channel_begin(scene, &frame));
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, SIDE, SIDE);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, PARTICLES);
    check(ferry_channel_submit(scene));
}

static void add_glow() {
    const ferry_frame *frame = nullptr;
    const ferry_view *view = nullptr;
    check(ferry_channel_view(scene, &view));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = view->array;
    cudaTextureDesc reading = {};
    reading.readMode = cudaReadModeNormalizedFloat;
    cudaTextureObject_t drawn = 0;
    check(cudaCreateTextureObject(&drawn, &resource, &reading, nullptr));

    check(ferry_channel_begin(glow, &frame));
    // The legacy default stream stays in order with Ferry's, so old launches need no change.
    blur<<<SIDE, SIDE>>>(drawn, (uchar4 *)frame->data);
    check(cudaGetLastError());
    check(ferry_channel_submit(glow));
    check(ferry_channel_view(glow, &view));
    check(cudaDestroyTextureObject(drawn)); // the view has waited for the kernel
}

static void display() {
    step_and_draw_particles();
    add_glow();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, glutGet(GLUT_WINDOW_WIDTH), glutGet(GLUT_WINDOW_HEIGHT));
    glEnable(GL_TEXTURE_2D);
    glBegin(GL_TRIANGLE_STRIP);
    for (int corner = 0; corner < 4; corner++) {
        glTexCoord2i(corner % 2, corner / 2);
        glVertex2i(corner % 2 * 2 - 1, corner / 2 * 2 - 1);
    }
    glEnd();
    glDisable(GL_TEXTURE_2D);
    if (glGetError() != GL_NO_ERROR)
        errx(EXIT_FAILURE, "GL could not draw");
    glutSwapBuffers();
    glutPostRedisplay();
}

int main(int argc, char **argv) {
    glutInit(&argc, argv);
    glutInitDisplayMode(GLUT_RGB | GLUT_DOUBLE);
    glutInitWindowSize(SIDE, SIDE);
    glutCreateWindow("fountain");
    make_gl_objects();
    open_ferry();
    glutDisplayFunc(display);
    glutCloseFunc([] { ferry_close(interop); }); // while the context still exists
    glutMainLoop();
}
