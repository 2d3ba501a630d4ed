#include "correlator/trace/trace.h"

#include <inttypes.h>
#include <string.h>

#include "capture/xenos.h"
#include "correlator/trace/memory.h"
#include "correlator/trace/packets.h"

// A packet of a few bytes can read megabytes, so the reading is bounded by the file's size. Games stay far
// below this: a draw takes some hundred bytes of the file, and most read less than 256 KiB.
static const uint64_t FREE_READ_BYTES = (uint64_t)4 << 30, READ_BYTES_PER_FILE_BYTE = 4096;

static const char NOT_SNAPPY[] = "compressed data does not decompress";

struct replay {
    const char *path;
    const struct mapping *file;
    struct error *error;
    struct pool *pool;
    struct guest_memory *memory;
    shipcap_recorder *recorder;
    struct gpu gpu;
    bool has_registers;

    // What a packet reads is written after its start, so it runs at its end. `stored` is NULL if none waits.
    struct trace_record packet;
    size_t open_packets; // all but the last are calls of indirect buffers
    uint64_t read_bytes;
    uint32_t lacking_address, lacking_size; // of the first read that failed

    bool frame_has_draws;
    size_t shaderless_draws, torn_packets;
};

bool trace_detect(const struct mapping *file) {
    // A small version number, then the start of a commit's name. Text, even as UTF-16 or UTF-32, never has
    // two zero bytes before four printable ones.
    enum { SHOWN_BYTES = 8 };
    if (file->size < SHOWN_BYTES || file->bytes[2] || file->bytes[3])
        return false;
    for (size_t i = 4; i < SHOWN_BYTES; i++)
        if (file->bytes[i] < ' ' || file->bytes[i] > '~')
            return false;
    return true;
}

static bool fail_at(struct replay *replay, size_t offset, const char *cause) {
    return FAIL(replay->error, "%s: byte %zu: %s", replay->path, offset, cause);
}

static const void *read_memory(void *user, uint32_t address, uint32_t size) {
    struct replay *replay = user;
    replay->read_bytes += size;
    const void *bytes = guest_memory_read(replay->memory, address, size);
    if (!bytes && !replay->lacking_size) {
        replay->lacking_address = address;
        replay->lacking_size = size;
    }
    return bytes;
}

static bool is_polygon(uint32_t primitive) {
    enum { TRIANGLES_WITH_FLAGS = 7 };
    return (primitive >= SHIPCAP_PRIMITIVE_TRIANGLES && primitive <= TRIANGLES_WITH_FLAGS) ||
           (primitive >= SHIPCAP_PRIMITIVE_QUADS && primitive <= SHIPCAP_PRIMITIVE_POLYGON);
}

// Xenia reads no vertices for a draw that cannot make a pixel, so the trace has none, or older ones.
static bool is_invisible(const uint32_t *registers) {
    enum { MODE_DEPTH = 5, EXPORT_MULTIPASS = 7, CULL_BOTH_FACES = 3, SOURCE_BUFFER = 0 };
    uint32_t mode = xenos_bits(registers[XENOS_RB_MODECONTROL], 0, 3);
    uint32_t initiator = registers[XENOS_VGT_DRAW_INITIATOR];
    if (mode == XENOS_MODE_RESOLVE) // which the recorder counts
        return false;
    bool no_indices = initiator >> 16 == 0 || (xenos_bits(initiator, 6, 2) == SOURCE_BUFFER &&
                                               xenos_bits(registers[XENOS_VGT_DMA_SIZE], 0, 24) == 0);
    bool culled = is_polygon(xenos_bits(initiator, 0, 6)) &&
                  xenos_bits(registers[XENOS_PA_SU_SC_MODE_CNTL], 0, 2) == CULL_BOTH_FACES;
    return no_indices || culled || (mode != XENOS_MODE_COLOR_DEPTH && mode != MODE_DEPTH) ||
           xenos_bits(registers[XENOS_SQ_PROGRAM_CNTL], 24, 3) == EXPORT_MULTIPASS ||
           xenos_bits(registers[XENOS_RB_SURFACE_INFO], 0, 14) == 0;
}

static void record_draw(void *user, const shipcap_host_draw *draw) {
    struct replay *replay = user;
    if (is_invisible(draw->registers))
        return;
    replay->frame_has_draws = true;
    replay->read_bytes += 4 * draw->microcode_words;
    replay->shaderless_draws +=
        !draw->microcode && xenos_bits(draw->registers[XENOS_RB_MODECONTROL], 0, 3) != XENOS_MODE_RESOLVE;
    shipcap_recorder_draw(replay->recorder, draw);
}

static bool check_memory(struct replay *replay) {
    size_t damage = guest_memory_damage(replay->memory);
    return !damage || fail_at(replay, damage, NOT_SNAPPY);
}

static bool run_packet(struct replay *replay, const struct trace_record *packet) {
    if (packet_is_call(packet->stored))
        return true;
    if (!replay->has_registers)
        return fail_at(replay, packet->offset,
                       "a packet comes before the trace has given the registers; record with a newer Xenia");
    if (4 * packet_words(packet->stored) != packet->size) {
        // Xenia copies a packet in one piece even where the ring wraps, and then takes the wrong header.
        replay->torn_packets++;
        return !replay->open_packets ||
               fail_at(replay, packet->offset, "a packet is not as long as its header says");
    }
    const char *cause = packet_run(&replay->gpu, packet->stored);
    if (!check_memory(replay))
        return false;
    if (replay->lacking_size)
        cause = pool_format(replay->pool, "%s: the trace lacks some of the %" PRIu32 " bytes at 0x%08" PRIX32,
                            cause ? cause : "a draw needs vertex or index data", replay->lacking_size,
                            replay->lacking_address);
    if (!cause && replay->read_bytes > FREE_READ_BYTES + READ_BYTES_PER_FILE_BYTE * replay->file->size)
        cause = "the draws read more memory than the limit for a trace of this size";
    return !cause || fail_at(replay, packet->offset, cause);
}

static bool end_packet(struct replay *replay) {
    struct trace_record packet = replay->packet;
    replay->packet.stored = NULL;
    if (replay->open_packets) // a trace can begin inside a call
        replay->open_packets--;
    return !packet.stored || run_packet(replay, &packet);
}

static bool load_registers(struct replay *replay, const struct trace_record *record) {
    uint32_t *values = POOL_NEW(replay->pool, uint32_t, record->size / 4 + 1);
    if (!trace_record_decode(record, values))
        return fail_at(replay, record->offset, NOT_SNAPPY);
    for (size_t i = 0; i < record->size / 4; i++)
        gpu_set_register(&replay->gpu, record->target + i, values[i]);
    pool_release(values);
    replay->has_registers = true;
    return true;
}

static bool play_record(struct replay *replay, const struct trace_record *record) {
    switch (record->type) {
    case TRACE_PACKET_START:
        replay->packet = *record;
        replay->open_packets++;
        return true;
    case TRACE_PACKET_END:
        return end_packet(replay);
    case TRACE_MEMORY_READ:
    case TRACE_MEMORY_WRITE:
        guest_memory_store(replay->memory, record);
        return check_memory(replay);
    case TRACE_REGISTERS:
        return load_registers(replay, record);
    case TRACE_SWAP: // a trace has no clock
        shipcap_recorder_end_frame(replay->recorder, shipcap_recorder_frame_count(replay->recorder), 0);
        replay->frame_has_draws = false;
        return true;
    default:
        return true;
    }
}

static bool check_header(struct replay *replay) {
    if (!trace_detect(replay->file))
        return fail_at(replay, 0, "this is not a trace");
    uint32_t version;
    memcpy(&version, replay->file->bytes, sizeof version);
    if (version != TRACE_VERSION)
        return FAIL(replay->error,
                    "%s: byte 0: the trace is of version %" PRIu32 "; only version %d is known", replay->path,
                    version, TRACE_VERSION);
    return replay->file->size >= TRACE_HEADER_BYTES ||
           fail_at(replay, replay->file->size, "the trace is cut off inside its header");
}

static void warn_of_losses(const struct replay *replay) {
    if (replay->shaderless_draws)
        WARN("%s: %zu draw%s cannot be used: a trace lacks the shader that was bound before it began",
             replay->path, replay->shaderless_draws, plural(replay->shaderless_draws));
    if (replay->torn_packets)
        WARN("%s: skipped %zu packet%s of the wrong length, such as Xenia writes where its ring wraps",
             replay->path, replay->torn_packets, plural(replay->torn_packets));
}

static bool conclude(struct replay *replay, size_t offset) {
    shipcap_capture_ending ending = shipcap_recorder_ending(replay->recorder);
    bool stopped = ending != SHIPCAP_ENDING_COMPLETE; // the capture itself says so to its reader
    size_t frames = shipcap_recorder_frame_count(replay->recorder);
    if (!frames)
        return fail_at(replay, offset,
                       stopped ? shipcap_capture_ending_text(ending)
                               : "the trace is cut off before the end of its first frame");
    if (!stopped && (offset < replay->file->size || replay->frame_has_draws))
        WARN("%s: byte %zu: the trace is cut off; using its %zu whole frame%s", replay->path, offset, frames,
             plural(frames));
    warn_of_losses(replay);
    return true;
}

static bool play(struct replay *replay) {
    size_t offset = TRACE_HEADER_BYTES;
    while (offset < replay->file->size &&
           shipcap_recorder_ending(replay->recorder) == SHIPCAP_ENDING_COMPLETE) {
        struct trace_record record;
        const char *cause;
        enum trace_step step = trace_record_read(replay->file, offset, &record, &cause);
        if (step == TRACE_CUT_OFF)
            break;
        if (step == TRACE_DAMAGED)
            return fail_at(replay, offset, cause);
        if (!play_record(replay, &record))
            return false;
        offset = record.end;
    }
    return conclude(replay, offset);
}

shipcap_recorder *trace_replay(const char *path, const struct mapping *file, struct error *error) {
    shipcap_recorder *recorder = shipcap_recorder_create(NULL);
    if (!recorder) {
        error_set(error, STATUS_BAD_INPUT, "%s: there is not enough memory to replay the trace", path);
        return NULL;
    }
    struct pool *pool = pool_create();
    struct replay *replay = POOL_NEW(pool, struct replay, 1);
    replay->path = path;
    replay->file = file;
    replay->error = error;
    replay->pool = pool;
    replay->memory = guest_memory_create(pool);
    replay->recorder = recorder;
    gpu_start(&replay->gpu, (struct gpu_host){read_memory, record_draw, replay});
    bool played = check_header(replay) && play(replay);
    guest_memory_destroy(replay->memory);
    pool_destroy(pool);
    if (played)
        return recorder;
    shipcap_recorder_destroy(recorder);
    return NULL;
}
