// table_bake of table.h: lock, read, merge, splice, read back, replace.
#include <string.h>

#include "correlator/base/platform.h"
#include "correlator/table/merge.h"
#include "correlator/table/splice.h"

static bool write_text(FILE *out, void *text, struct error *error) {
    (void)error; // file_replace checks the stream
    fputs(text, out);
    return true;
}

// NULL if `text` is a table that differs from the document in this ship's block alone, or else what is wrong.
static const char *find_damage(const struct document *before, const struct placement *old,
                               const struct placement *placement, const char *text) {
    struct error error;
    struct document after;
    struct table table;
    if (!document_parse(before->pool, "the result", text, strlen(text), &after, &error) ||
        !table_from_document(&after, &table))
        return pool_format(before->pool, "it would not read back (%s)", error.text);
    const struct placement *written = table_find(&table, placement->ship);
    if (!written || written->entries.count != placement->entries.count ||
        table.placements.count != before->root->items.count + !old)
        return "the block would not read back";
    for (size_t i = 0; i < before->root->items.count; i++) {
        const struct node *block = before->root->items.items[i];
        if (!(old && block == old->origin) && !node_equal(block, after.root->items.items[i]))
            return "another block would change";
    }
    return after.comments.count == before->comments.count ? NULL : "a comment would be lost";
}

static void report(const char *path, const struct merge *merge) {
    if (merge->anchor)
        NOTE("re-based onto the frame of the table through %s", merge->anchor);
    say(stderr, "baked %s into %s: %zu added, %zu updated, %zu replaced, %zu confirmed, %zu kept unseen",
        merge->placement.ship, path, merge->added, merge->improved, merge->replaced, merge->confirmed,
        merge->unseen);
}

static bool bake_locked(struct pool *pool, const char *path, const struct placement *placement, bool replace,
                        struct error *error) {
    struct document document;
    struct table table;
    if (!(path_kind(path) == PATH_ABSENT ? document_parse(pool, path, "", 0, &document, error)
                                         : document_read(pool, path, &document, error)) ||
        !table_from_document(&document, &table))
        return false;
    if (document.utf16)
        return FAIL(error, "%s: is UTF-16; save it as UTF-8 to bake into it", path);
    const struct placement *old = table_find(&table, placement->ship);
    struct merge merge = {*placement, .added = placement->entries.count};
    if (old && !placements_merge(pool, path, old, placement, replace, &merge, error))
        return false;
    const char *text = table_splice(&document, old ? old->origin : NULL, &merge.placement);
    // A block that gains nothing keeps its own layout too.
    if (old && strcmp(text, table_splice(&document, old->origin, old)) == 0) {
        say(stderr, "%s already has this placement of %s; nothing changed", path, placement->ship);
        return true;
    }
    const char *damage = find_damage(&document, old, &merge.placement, text);
    if (damage)
        return FAIL_AT(&document, old ? old->line : document.root->line,
                       "cannot edit this table safely: %s; lay the block out as --emit does, without anchors",
                       damage);
    if (!file_replace(path, write_text, (void *)text, error))
        return false;
    report(path, &merge);
    return true;
}

bool table_bake(const char *path, const struct placement *placement, bool replace, struct error *error) {
    struct file_lock lock;
    if (strcmp(path, "-") == 0)
        return FAIL(error, "a table to bake into must be a file; --emit prints to standard output");
    if (!file_lock(path, &lock, error))
        return false;
    struct pool *pool = pool_create();
    bool ok = bake_locked(pool, path, placement, replace, error);
    pool_destroy(pool);
    file_unlock(&lock);
    return ok;
}
