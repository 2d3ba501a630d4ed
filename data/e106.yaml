# Names and full-detail vertex counts as the Sylpheed-Reborn project measured them in the game.
# No mesh comes with shipcap. A count alone can fit a foreign mesh, so add your own with --meshes.
ship: e106
title: ADAN Destroyer
stage: Stage_S01
reference: bdy_04
parts:
  - name: bdy_04
    lods: [{vertices: 1633}]
  - name: bdy_01
    lods: [{vertices: 1261}]
  - name: bdy_02
    twin_of: bdy_01
  - name: bdy_03
    lods: [{vertices: 815}]
  - name: eng_01
    lods: [{vertices: 583}]
  - name: eng_02
    lods: [{vertices: 491}]
  - name: wep_02_01
    lods: [{vertices: 1002}]
  - name: brg_01
    lods: [{vertices: 202}]
