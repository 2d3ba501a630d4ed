// Prints a binary capture as a text log, formatting on every core.
#include "correlator/base/platform.h"
#include "correlator/draws/log.h"

enum { CHUNK_DRAWS = 32, CHUNKS = 32, BATCH_DRAWS = CHUNKS * CHUNK_DRAWS };

struct batch {
    const shipcap_capture *capture;
    size_t first, count; // of the capture's draws
    struct {
        size_t size;
        char text[CHUNK_DRAWS * SHIPCAP_LOG_DRAW_TEXT_MAX];
    } chunks[CHUNKS];
};

static void format_chunk(void *context, size_t index) {
    struct batch *batch = context;
    char *end = batch->chunks[index].text;
    for (size_t i = index * CHUNK_DRAWS; i < batch->count && i < (index + 1) * CHUNK_DRAWS; i++)
        end = shipcap_log_put_captured(end, batch->capture, batch->first + i);
    batch->chunks[index].size = (size_t)(end - batch->chunks[index].text);
}

static void print_batch(struct batch *batch, FILE *out) {
    size_t chunks = (batch->count + CHUNK_DRAWS - 1) / CHUNK_DRAWS;
    run_parallel(chunks, format_chunk, batch);
    for (size_t i = 0; i < chunks; i++)
        fwrite(batch->chunks[i].text, 1, batch->chunks[i].size, out);
}

void log_print_capture(struct pool *pool, const shipcap_capture *capture, FILE *out) {
    struct batch *batch = POOL_NEW(pool, struct batch, 1);
    shipcap_log_output output = {.size = 0};
    output.file = out;
    batch->capture = capture;
    for (size_t f = 0; f < shipcap_capture_get_info(capture)->frame_count; f++) {
        const shipcap_capture_frame *frame = shipcap_capture_get_frame(capture, f);
        shipcap_log_start_frame(&output, f);
        for (size_t done = 0; done < frame->draw_count && !ferror(out); done += batch->count) {
            batch->first = frame->first_draw + done;
            batch->count = frame->draw_count - done < BATCH_DRAWS ? frame->draw_count - done : BATCH_DRAWS;
            print_batch(batch, out);
        }
    }
}
