#include "tools/title/ship.h"

#include "tools/title/blob.h"
#include "tools/title/shapes.h"

#include <string.h>

static const struct {
    const char *name;
    const Solid *shape;
} MESHES[SHIP_MESH_COUNT] = {
    [BDY_04] = {"bdy_04", SHAPE_AFT_HULL},    [BDY_01] = {"bdy_01", SHAPE_OUTRIGGER},
    [BDY_03] = {"bdy_03", SHAPE_FORE_HULL},   [ENG_01] = {"eng_01", SHAPE_NACELLE},
    [ENG_02] = {"eng_02", SHAPE_MAIN_ENGINE}, [WEP_02_01] = {"wep_02_01", SHAPE_RAIL_CANNON},
    [BRG_01] = {"brg_01", SHAPE_BRIDGE},      [E301_GUN] = {"e301_gun", SHAPE_TURRET},
};

typedef struct {
    const char *name;
    ShipMesh mesh;
    bool twin;
} Part;

static const Part PARTS[] = {
    {"bdy_04", BDY_04, false},       {"bdy_01", BDY_01, true},  {"bdy_02", BDY_01, true},
    {"bdy_03", BDY_03, false},       {"eng_01", ENG_01, false}, {"eng_02", ENG_02, false},
    {"wep_02_01", WEP_02_01, false}, {"brg_01", BRG_01, false}, {"e301_gun", E301_GUN, false},
};

typedef struct {
    const char *name, *parent;
    const char *part; // NULL for a mounting frame
    Channels channels;
} Node;

static const Node NODES[] = {
    {"rou_bdy_04", NULL, "bdy_04", {0, 0, 0, 0, 0, 0, 1, 1, 1}},
    {"rou_bdy_03", "rou_bdy_04", "bdy_03", {0, -35, 1075, 0, 0, 0, 1, 1, 1}},
    {"rou_bdy_01", "rou_bdy_03", "bdy_01", {-265, -115, 90, 0, 0, 0.1, 1, 1, 1}},
    {"rou_bdy_02", "rou_bdy_03", "bdy_02", {265, -115, 90, 0, 0, -0.1, 1, 1, 1}},
    {"rou_wep_02_01", "rou_bdy_03", "wep_02_01", {0, 95, -65, 0, -0.02, 0, 1, 1, 1}},
    {"rou_brg_01", "rou_bdy_04", "brg_01", {0, 120, 190, 0, 0, 0, 1, 1, 1}},
    {"GN_Engine_01", "rou_bdy_04", NULL, {0, -50, -140, 0, 0, 0, 1, 1, 1}},
    {"rou_eng_01_l", "GN_Engine_01", "eng_01", {-200, -70, 10, 0.1, -0.05, 0.45, -1, 1, 1}},
    {"rou_eng_01_r", "GN_Engine_01", "eng_01", {200, -70, 10, -0.1, -0.05, -0.45, 1, 1, 1}},
    {"rou_eng_02", "GN_Engine_01", "eng_02", {0, 20, 0, 0, 0, 0, 1, 1, 1}},
    {"GN_Gun_01", "rou_bdy_04", NULL, {-120, 75, 520, 0, 0.05, 0.2, 1, 1, 1}},
    {"rou_gun_l", "GN_Gun_01", "e301_gun", {0, 0, 0, -0.35, 0, 0, 1, 1, 1}},
    {"GN_Gun_02", "rou_bdy_04", NULL, {120, 75, 520, 0, 0.05, -0.2, 1, 1, 1}},
    {"rou_gun_r", "GN_Gun_02", "e301_gun", {0, 0, 0, 0.8, 0, 0, 1, 1, 1}},
};

const char *ship_mesh_name(ShipMesh mesh) {
    return MESHES[mesh].name;
}

Mesh ship_mesh(ShipMesh mesh, Level level) {
    return loft_mesh(MESHES[mesh].shape, level);
}

static const Node *find_node(const char *name) {
    for (size_t i = 0; i < COUNT_OF(NODES); i++)
        if (strcmp(NODES[i].name, name) == 0)
            return &NODES[i];
    title_fail("the ship has no node %s", name);
}

static Matrix node_matrix(const Node *node) {
    Matrix matrix = matrix_from_channels(node->channels);
    while (node->parent) {
        node = find_node(node->parent);
        matrix = matrix_multiply(matrix_from_channels(node->channels), matrix);
    }
    return matrix;
}

// The game reflects the twin that stands opposite its mesh's dominant side.
static bool stands_opposite(const Part *part, Matrix node) {
    Mesh mesh = ship_mesh(part->mesh, LEVEL_FULL);
    bool opposite = mesh_mean_x(&mesh) * matrix_origin(node).x < 0;
    mesh_free(&mesh);
    return opposite;
}

Ship ship_assemble(void) {
    Ship ship = {0};
    size_t count = 0;
    for (const Part *part = PARTS; part < PARTS + COUNT_OF(PARTS); part++) {
        for (const Node *node = NODES; node < NODES + COUNT_OF(NODES); node++) {
            if (!node->part || strcmp(node->part, part->name) != 0)
                continue;
            if (count == SHIP_INSTANCE_COUNT)
                title_fail("the ship has more than %d instances", SHIP_INSTANCE_COUNT);
            Matrix matrix = node_matrix(node);
            ship.instances[count++] =
                (Instance){part->name, part->mesh, matrix, part->twin && stands_opposite(part, matrix)};
        }
    }
    return ship;
}

Matrix ship_placement(const Instance *instance) {
    return matrix_multiply(instance->node, matrix_scaling(instance->negated ? -1 : 1, 1, 1));
}
