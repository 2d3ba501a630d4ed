# The test title's destroyer. `shipcap-title --meshes` writes the meshes.
ship: demo
title: Test title destroyer
reference: bdy_04
parts:
  - name: bdy_04
    lods:
      - {vertices: 1200, mesh: meshes/bdy_04.obj}
      - {vertices: 912, mesh: meshes/bdy_04_m.obj}
      - {vertices: 488, mesh: meshes/bdy_04_l.obj}
  - name: bdy_01
    lods:
      - {vertices: 832, mesh: meshes/bdy_01.obj}
      - {vertices: 664, mesh: meshes/bdy_01_m.obj}
      - {vertices: 300, mesh: meshes/bdy_01_l.obj}
  - name: bdy_02
    twin_of: bdy_01
  - name: bdy_03
    lods:
      - {vertices: 696, mesh: meshes/bdy_03.obj}
      - {vertices: 504, mesh: meshes/bdy_03_m.obj}
      - {vertices: 312, mesh: meshes/bdy_03_l.obj}
  - name: eng_01
    count: 2
    lods:
      - {vertices: 556, mesh: meshes/eng_01.obj}
      - {vertices: 412, mesh: meshes/eng_01_m.obj}
      - {vertices: 308, mesh: meshes/eng_01_l.obj}
  - name: eng_02
    lods:
      - {vertices: 484, mesh: meshes/eng_02.obj}
      - {vertices: 348, mesh: meshes/eng_02_m.obj}
      - {vertices: 292, mesh: meshes/eng_02_l.obj}
  - name: wep_02_01
    lods:
      - {vertices: 584, mesh: meshes/wep_02_01.obj}
      - {vertices: 536, mesh: meshes/wep_02_01_m.obj}
      - {vertices: 184, mesh: meshes/wep_02_01_l.obj}
  - name: brg_01
    lods:
      - {vertices: 468, mesh: meshes/brg_01.obj}
      - {vertices: 444, mesh: meshes/brg_01_m.obj}
      - {vertices: 248, mesh: meshes/brg_01_l.obj}
  - name: e301_gun
    count: 2
    lods:
      - {vertices: 496, mesh: meshes/e301_gun.obj}
      - {vertices: 456, mesh: meshes/e301_gun_m.obj}
      - {vertices: 372, mesh: meshes/e301_gun_l.obj}
