// What the hook costs the command processor's thread, on a synthetic frame, and what reading a capture costs.
#include "capture/hash.h"
#include "capture/platform.h"
#include "capture/tests/fake_gpu.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DRAWS = 8000,
    MESHES = 1000,
    VERTICES = 683, // of 24 bytes: 16 KB
    INDICES = 3000,
    CHANGED_CONSTANTS = 15, // c0..c14 vary by part in Project Sylpheed
    ROUNDS = 7,
};

typedef struct bench {
    fake_gpu *gpu;
    fake_mesh meshes[MESHES];
    float positions[MESHES][64 * 3]; // those that the log prints
    float constants[DRAWS][CHANGED_CONSTANTS * 4];
    char folder[32];
} bench;

static void require(bool condition, const char *what) {
    if (!condition) {
        (void)fprintf(stderr, "hook_bench: %s\n", what);
        exit(1);
    }
}

static double now_ms(void) {
    return (double)shipcap_monotonic_us() / 1000;
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_of(double (*measure)(bench *), bench *b) {
    double times[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++)
        times[i] = measure(b);
    qsort(times, ROUNDS, sizeof *times, compare_times);
    return times[ROUNDS / 2];
}

static void fill(float *values, size_t count, float range, unsigned *seed) {
    for (size_t i = 0; i < count; i++)
        values[i] = ((float)rand_r(seed) / (float)RAND_MAX * 2 - 1) * range;
}

static void build_scene(bench *b) {
    unsigned seed = 1;
    for (size_t m = 0; m < MESHES; m++) {
        float positions[VERTICES * 3];
        uint16_t indices[INDICES];
        fill(positions, VERTICES * 3, 500, &seed);
        for (size_t i = 0; i < INDICES; i++)
            indices[i] = (uint16_t)(rand_r(&seed) % VERTICES);
        b->meshes[m] = fake_gpu_upload_mesh(b->gpu, positions, VERTICES, indices, INDICES);
        memcpy(b->positions[m], positions, sizeof b->positions[m]);
    }
    float shared[SHIPCAP_CONSTANT_COUNT * 4];
    fill(shared, SHIPCAP_CONSTANT_COUNT * 4, 10, &seed);
    fake_gpu_set_constants(b->gpu, 0, SHIPCAP_CONSTANT_COUNT, shared);
    for (size_t i = 0; i < DRAWS; i++)
        fill(b->constants[i], CHANGED_CONSTANTS * 4, 10, &seed);
}

// The meshes take turns, so that none is still in the nearer caches when it is drawn again.
static void play_frame(bench *b) {
    for (size_t i = 0; i < DRAWS; i++) {
        b->constants[i][3] += 1;
        fake_gpu_set_constants(b->gpu, 0, CHANGED_CONSTANTS, b->constants[i]);
        fake_gpu_draw(b->gpu, &b->meshes[i % MESHES]);
    }
    fake_gpu_swap(b->gpu);
}

static void expect_success(void *user, shipcap_message_kind kind, const char *text) {
    (void)user;
    require(kind == SHIPCAP_MESSAGE_STARTED || kind == SHIPCAP_MESSAGE_SAVED, text);
}

static void remove_capture(const bench *b) {
    const char *const extensions[] = {"shipcap", "log"};
    for (size_t i = 0; i < 2; i++) {
        char path[128];
        (void)snprintf(path, sizeof path, "%s/xenia_ship_capture_0001.%s", b->folder, extensions[i]);
        require(remove(path) == 0, "the hook wrote no file");
    }
}

// From the swap that starts the frame to the end of the one that hands it over.
static double press_ms(bench *b) {
    shipcap_hook_trigger(b->gpu->hook);
    double start = now_ms();
    fake_gpu_swap(b->gpu);
    play_frame(b);
    double time = now_ms() - start;
    shipcap_hook_flush(b->gpu->hook);
    remove_capture(b);
    return time;
}

static double idle_ns(bench *b) {
    enum { CHECKS = 20000000 };
    shipcap_hook *volatile hook = b->gpu->hook; // or the compiler would test it once
    double start = now_ms();
    for (int i = 0; i < CHECKS; i++)
        require(!shipcap_hook_is_recording(hook), "the hook is not idle");
    return (now_ms() - start) * 1e6 / CHECKS;
}

// The bytes that the hook has to look at: each draw's vertices, indices and constants.
static double memcpy_ms(bench *b) {
    static unsigned char copy[VERTICES * 24];
    void *(*volatile copy_bytes)(void *, const void *, size_t) = memcpy;
    double start = now_ms();
    for (size_t i = 0; i < DRAWS; i++) {
        copy_bytes(copy, b->gpu->memory + b->meshes[i % MESHES].vertex_address, VERTICES * 24);
        copy_bytes(copy, b->gpu->memory + b->meshes[i % MESHES].index_address,
                   (size_t)b->meshes[0].index_count * 2);
        copy_bytes(copy, &b->gpu->registers[0x4000], SHIPCAP_CONSTANT_COUNT * 16);
    }
    return now_ms() - start;
}

static FILE *open_sink(void) {
    FILE *sink = fopen("/dev/null", "w");
    require(sink != NULL, "cannot open /dev/null");
    return sink;
}

// What a hook that printed the log itself would do, without the disk.
static double fprintf_ms(bench *b) {
    FILE *sink = open_sink();
    float c[48 * 4];
    memcpy(c, &b->gpu->registers[0x4000], sizeof c);
    double start = now_ms();
    for (size_t i = 0; i < DRAWS; i++) {
        const float *p = b->positions[i % MESHES];
        memcpy(c, b->constants[i], sizeof b->constants[i]);
        (void)fprintf(sink, "DRAW vbase=0x%08X stride=6 vcount=%d indices=%d prim=4 vs=0x%016zX\n  pos:",
                      b->meshes[i % MESHES].vertex_address, VERTICES, INDICES, i);
        for (size_t v = 0; v < 64; v++)
            (void)fprintf(sink, " (%.4f,%.4f,%.4f)", p[v * 3], p[v * 3 + 1], p[v * 3 + 2]);
        (void)fprintf(sink, "\n  vsconst base=0:");
        for (size_t k = 0; k < 48; k++)
            (void)fprintf(sink, " c%zu=(%.9g,%.9g,%.9g,%.9g)", k, c[k * 4], c[k * 4 + 1], c[k * 4 + 2],
                          c[k * 4 + 3]);
        (void)fprintf(sink, "\n");
    }
    (void)fclose(sink);
    return now_ms() - start;
}

static void bench_hook(bench *b, uint32_t index_count) {
    for (size_t m = 0; m < MESHES; m++)
        b->meshes[m].index_count = index_count;
    require(mkdtemp(strcpy(b->folder, "/tmp/shipcap-bench-XXXXXX")) != NULL, "cannot make a folder");
    shipcap_hook_params params = {.folder = b->folder, .burst_frames = 1, .message = expect_success};
    b->gpu->hook = shipcap_hook_create(&params);
    shipcap_hook_flush(b->gpu->hook); // an emulator creates the hook long before the first press
    double cold = press_ms(b);
    double later = median_of(press_ms, b);
    double printing = median_of(fprintf_ms, b);
    printf("A frame of %d draws over %d buffers of 16 KB, with %u indices each\n", DRAWS, MESHES,
           index_count);
    printf("  idle, each draw                 %8.2f ns\n", median_of(idle_ns, b));
    printf("  recording, first press          %8.2f ms   %.0f times less than fprintf\n", cold,
           printing / cold);
    printf("  recording, later presses        %8.2f ms   %.0f times less than fprintf\n", later,
           printing / later);
    printf("  memcpy of the same bytes        %8.2f ms\n", median_of(memcpy_ms, b));
    printf("  fprintf of the text log         %8.2f ms\n", printing);
    shipcap_hook_destroy(b->gpu->hook);
    b->gpu->hook = NULL;
    rmdir(b->folder);
}

static void bench_reader(bench *b) {
    enum { FRAMES = 10 };
    for (int i = 0; i < FRAMES; i++)
        play_frame(b);
    size_t size;
    const void *bytes = fake_gpu_finish(b->gpu, &size);
    double start = now_ms();
    shipcap_hash(bytes, size);
    double hashed = now_ms();
    shipcap_capture_error error;
    shipcap_capture *capture = shipcap_capture_open(bytes, size, &error);
    double opened = now_ms();
    require(capture != NULL, error.message);
    FILE *sink = open_sink();
    require(shipcap_capture_write_log(capture, 0, sink) && fclose(sink) == 0, "cannot write the log");
    double logged = now_ms();
    printf("  shipcap's text log, off thread  %8.2f ms\n", logged - opened);
    printf("A capture of %d such frames, %.1f MB\n", FRAMES, (double)size / 1e6);
    printf("  opening, with every check       %8.2f ms\n", opened - hashed);
    printf("  one hash of its bytes           %8.2f ms\n", hashed - start);
    shipcap_capture_close(capture);
}

int main(void) {
    bench *b = calloc(1, sizeof *b);
    require(b != NULL, "out of memory");
    b->gpu = fake_gpu_create(NULL);
    build_scene(b);
    bench_hook(b, 0);
    bench_hook(b, INDICES);
    bench_reader(b);
    fake_gpu_destroy(b->gpu);
    free(b);
    return 0;
}
