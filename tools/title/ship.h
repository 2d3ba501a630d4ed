// The destroyer `demo`: its meshes, and the scene graph that places them.
#ifndef SHIPCAP_TITLE_SHIP_H
#define SHIPCAP_TITLE_SHIP_H

#include "tools/title/loft.h"

#define SHIP_ID "demo"

typedef enum {
    BDY_04,
    BDY_01,
    BDY_03,
    ENG_01,
    ENG_02,
    WEP_02_01,
    BRG_01,
    E301_GUN,
    SHIP_MESH_COUNT
} ShipMesh;

enum { SHIP_INSTANCE_COUNT = 11 };

typedef struct {
    const char *name;
    ShipMesh mesh;
    Matrix node;  // in ship space
    bool negated; // a twin whose buffer is uploaded with X negated; `node` does not show that
} Instance;

typedef struct {
    Instance instances[SHIP_INSTANCE_COUNT]; // the reference part first
} Ship;

Ship ship_assemble(void);
// Where the mesh, as stored in its file, lands in ship space.
Matrix ship_placement(const Instance *instance);

const char *ship_mesh_name(ShipMesh mesh);
Mesh ship_mesh(ShipMesh mesh, Level level);

#endif
