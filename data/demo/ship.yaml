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
rigs:
  - name: e_rou_demo
    nodes:
      - {name: rou_bdy_04, part: bdy_04, trs: [0, 0, 0, 0, 0, 0, 1, 1, 1]}
      - {name: rou_bdy_03, parent: rou_bdy_04, part: bdy_03, trs: [0, -35, 1075, 0, 0, 0, 1, 1, 1]}
      - {name: rou_bdy_01, parent: rou_bdy_03, part: bdy_01, trs: [-265, -115, 90, 0, 0, 0.1, 1, 1, 1]}
      - {name: rou_bdy_02, parent: rou_bdy_03, part: bdy_02, trs: [265, -115, 90, 0, 0, -0.1, 1, 1, 1]}
      - {name: rou_wep_02_01, parent: rou_bdy_03, part: wep_02_01, trs: [0, 95, -65, 0, -0.02, 0, 1, 1, 1]}
      - {name: rou_brg_01, parent: rou_bdy_04, part: brg_01, trs: [0, 120, 190, 0, 0, 0, 1, 1, 1]}
      - {name: GN_Engine_01, parent: rou_bdy_04, mount: e_rou_demo_eng, trs: [0, -50, -140, 0, 0, 0, 1, 1, 1]}
      - {name: GN_Gun_01, parent: rou_bdy_04, trs: [-120, 75, 520, 0, 0.05, 0.2, 1, 1, 1]}
      - {name: rou_gun_l, parent: GN_Gun_01, mount: e_rou_e301, trs: [0, 0, 0, -0.35, 0, 0, 1, 1, 1]}
      - {name: GN_Gun_02, parent: rou_bdy_04, trs: [120, 75, 520, 0, 0.05, -0.2, 1, 1, 1]}
      - {name: rou_gun_r, parent: GN_Gun_02, mount: e_rou_e301, trs: [0, 0, 0, 0.8, 0, 0, 1, 1, 1]}
  - name: e_rou_demo_eng
    nodes:
      - {name: rou_eng_01_l, part: eng_01, trs: [-200, -70, 10, 0.1, -0.05, 0.45, -1, 1, 1]}
      - {name: rou_eng_01_r, part: eng_01, trs: [200, -70, 10, -0.1, -0.05, -0.45, 1, 1, 1]}
      - {name: rou_eng_02, part: eng_02, trs: [0, 20, 0, 0, 0, 0, 1, 1, 1]}
  - name: e_rou_e301
    nodes:
      - {name: rou_e301, part: e301_gun, trs: [0, 0, 0, 0, 0, 0, 1, 1, 1]}
