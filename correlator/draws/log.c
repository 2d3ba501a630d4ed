#include "correlator/draws/log.h"

#include <stdatomic.h>
#include <string.h>

#include "capture/hash.h"
#include "correlator/base/progress.h"

// A log is scanned in pieces of about this size, on every core.
#define PIECE_BYTES ((size_t)2 << 20)

// A FRAME line, or a DRAW line with the lines that belong to it.
struct record {
    bool is_frame, has_first;
    uint32_t address, vertices, indices;
    float first[3];
    uint64_t shader, key;
    size_t line;
    struct excerpt positions, constants;
};

struct piece {
    const char *start, *end;
    struct pool *pool;
    LIST(struct record) records;

    struct error fault;
};

struct scan {
    const struct source *source;
    LIST(struct piece) pieces;
    atomic_size_t records; // in the pieces that are done; the scan stops past MAX_RECORDS
    struct progress progress;
};

static const char *line_end(const char *at, const char *end) {
    const char *newline = memchr(at, '\n', (size_t)(end - at));
    return newline ? newline : end;
}

// A byte-order mark may start any line of logs that were joined.
static const char *line_text(const char *at, const char *end) {
    return skip_blanks(end - at >= 3 && !memcmp(at, "\xEF\xBB\xBF", 3) ? at + 3 : at, end);
}

// What follows `word`, if the text starts with it.
static const char *after_word(const char *at, const char *end, const char *word) {
    size_t length = strlen(word);
    bool found = (size_t)(end - at) >= length && !memcmp(at, word, length);
    return found && (at + length == end || !is_letter(at[length])) ? skip_blanks(at + length, end) : NULL;
}

// These two tell records from notes that happen to start with the same word.
static bool is_frame_line(const char *at, const char *end) {
    at = after_word(at, end, "FRAME");
    return at && (at == end || is_digit(*at));
}

static bool is_draw_line(const char *at, const char *end) {
    at = after_word(at, end, "DRAW");
    return at && memchr(at, '=', (size_t)(end - at));
}

static void read_line(const struct source *source, struct piece *piece, const char *at, const char *end) {
    bool cut = end == source->file.bytes + source->file.size; // drop_cut_record sees to the last line
    bool is_frame = is_frame_line(at, end);
    if (is_frame || is_draw_line(at, end)) {
        uint64_t keys[KEY_COUNT] = {0};
        const char *bad = is_frame ? NULL : log_read_keys(at, end, keys);
        struct record record = {.is_frame = is_frame,
                                .address = (uint32_t)keys[KEY_VBASE],
                                .vertices = (uint32_t)keys[KEY_VCOUNT],
                                .indices = (uint32_t)keys[KEY_INDICES],
                                .shader = keys[KEY_VS],
                                .line = (size_t)(at - source->file.bytes)};
        if (bad && !cut)
            log_complain(source, bad, "this key takes a whole number", &piece->fault);
        LIST_ADD(piece->pool, piece->records, record);

        return;
    }
    const char *positions = after_word(at, end, "pos"), *constants = after_word(at, end, "vsconst");
    const char *values = positions && positions < end && *positions == ':' ? positions : constants;
    if (!values || !piece->records.count || !memchr(values, '(', (size_t)(end - values)))
        return;
    struct record *record = &piece->records.items[piece->records.count - 1];
    struct excerpt *span = constants ? &record->constants : &record->positions;
    if (record->is_frame || span->length)
        log_complain(source, at, "this line has no DRAW line of its own", &piece->fault);
    *span = (struct excerpt){(size_t)(values - source->file.bytes), (size_t)(end - values)};
    if (!constants && !cut) {
        record->key = shipcap_hash(values, span->length - (end[-1] == '\r'));
        record->has_first = log_first_point(source, *span, record->first, &piece->fault);
    }
}

static void scan_piece(void *context, size_t index) {
    struct scan *scan = context;
    struct piece *piece = &scan->pieces.items[index];
    size_t before = scan->records;
    for (const char *at = piece->start, *end; at < piece->end && before + piece->records.count <= MAX_RECORDS;
         at = end + (end < piece->end)) {
        end = line_end(at, piece->end);
        read_line(scan->source, piece, line_text(at, end), end);
    }
    scan->records += piece->records.count;
    progress_show(&scan->progress, index, scan->pieces.count);
}

// The start of the first record after the line in which `at` lies.
static const char *next_record(const char *at, const char *end) {
    for (at = line_end(at, end); at < end;) {
        const char *start = at + 1;
        at = line_end(start, end);
        if (is_draw_line(line_text(start, at), at))
            return start;
    }
    return end;
}

bool log_detect(const struct mapping *file) {
    if (!file->size)
        return false;
    const char *end = file->bytes + file->size, *first_end = line_end(file->bytes, end),
               *first = line_text(file->bytes, first_end);
    return is_frame_line(first, first_end) || is_draw_line(first, first_end) ||
           next_record(first, end) != end;
}

static size_t count_constants(const struct source *source, struct excerpt line) {
    size_t count = 0;
    for (size_t i = 0; i < line.length; i++)
        count += source->file.bytes[line.start + i] == '=';
    return count;
}

// `before` is an earlier draw, or NULL.
static bool is_cut_short(const struct source *source, const struct record *last,
                         const struct record *before) {
    const char *text = source->file.bytes + last->constants.start, *end = text + last->constants.length;
    if (!last->constants.length)
        return source->file.bytes[source->file.size - 1] != '\n' || (before && before->constants.length);
    bool unended = end == source->file.bytes + source->file.size;
    while (end > text && end[-1] != '(' && end[-1] != ')')
        end--;
    return end[-1] == '(' ||
           (unended && before &&
            count_constants(source, last->constants) < count_constants(source, before->constants));
}

static void drop_cut_record(const struct source *source, struct piece *piece) {
    size_t count = piece->records.count;
    const struct record *records = piece->records.items;
    if (!count || records[count - 1].is_frame ||
        !is_cut_short(source, &records[count - 1], count > 1 ? &records[count - 2] : NULL))
        return;
    struct error place = {0};
    log_complain(source, source->file.bytes + records[count - 1].line,
                 "the last record is cut short, and is left out", &place);
    WARN("%s", place.text);
    piece->records.count--;
}

static void add_record(struct recording *recording, size_t source, const struct record *record) {
    bool started =
        recording->frames.count && recording->frames.items[recording->frames.count - 1].source == source;
    if (record->is_frame || !started)
        LIST_ADD(recording->pool, recording->frames,
                 (struct frame){source, recording->draws.count, 0, record->is_frame});
    if (record->is_frame)
        return;
    struct geometry geometry = {.source = (uint32_t)source,
                                .address = record->address,
                                .vertices = record->vertices,
                                .indices = record->indices,
                                .buffer = record->key,
                                .positions = record->positions,
                                .has_first = record->has_first,
                                .first = {record->first[0], record->first[1], record->first[2]}};
    uint64_t key = key_join(record->key, (uint64_t)record->vertices << 32 | record->indices);
    struct draw draw = {.source = (uint32_t)source,
                        .geometry = recording_add_geometry(recording, key, &geometry),
                        .shader = recording_add_shader(recording, (struct shader){record->shader, true}),
                        .line = record->line,
                        .constants = record->constants};
    LIST_ADD(recording->pool, recording->draws, draw);
    recording->frames.items[recording->frames.count - 1].draw_count++;
}

static bool gather(struct recording *recording, size_t source, struct scan *scan, struct error *error) {
    struct source *from = &recording->sources.items[source];
    size_t frames_before = recording->frames.count, samples = 0;
    if (!recording_has_room(recording, source, scan->records, error))
        return false;
    LIST_RESERVE(recording->pool, recording->draws, recording->draws.count + scan->records);
    for (size_t i = 0; i < scan->pieces.count; i++) {
        struct piece *piece = &scan->pieces.items[i];
        if (piece->fault.status != STATUS_DONE)
            return FAIL(error, "%s", piece->fault.text);
        if (i + 1 == scan->pieces.count)
            drop_cut_record(from, piece);
        for (size_t k = 0; k < piece->records.count; k++) {
            const struct record *record = &piece->records.items[k];
            add_record(recording, source, record);
            if (record->constants.length && samples++ < 8) {
                double quantum = log_quantum(from, record->constants);
                from->quantum = samples == 1 ? quantum : fmin(from->quantum, quantum);
            }
        }
        if (!recording_has_room(recording, source, 0, error))
            return false;
    }
    if (recording->frames.count > frames_before)
        return true;
    const char *bytes = from->file.bytes;
    if (from->file.size >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2)))
        return FAIL(error, "%s:1: the text is UTF-16; save the log as UTF-8", from->path);
    return FAIL(error, "%s: not a capture: %s", from->path,
                from->file.size ? "it has neither a capture's signature nor a whole DRAW record"
                                : "the file is empty");
}

bool log_read(struct recording *recording, size_t source, struct error *error) {
    const struct mapping *file = &recording->sources.items[source].file;
    if (file->size && !memchr(file->bytes, '\n', file->size) && memchr(file->bytes, '\r', file->size))
        return FAIL(error, "%s:1: its lines end in CR alone; save it with LF or CRLF",
                    recording->sources.items[source].path);
    struct pool *pool = pool_create();
    struct scan scan = {.source = &recording->sources.items[source]};
    scan.progress = progress_start("reading the log");
    const char *at = scan.source->file.bytes;
    for (size_t left = scan.source->file.size; left;) {
        const char *end = left > 2 * PIECE_BYTES ? next_record(at + PIECE_BYTES, at + left) : at + left;
        LIST_ADD(pool, scan.pieces, (struct piece){.start = at, .end = end, .pool = pool_create_child(pool)});
        left -= (size_t)(end - at);
        at = end;
    }
    run_parallel(scan.pieces.count, scan_piece, &scan);
    progress_finish(&scan.progress);
    bool read = gather(recording, source, &scan, error);
    pool_destroy(pool);
    return read;
}
