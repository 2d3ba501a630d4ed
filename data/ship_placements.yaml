# Where the parts of Project Sylpheed's ships go. `shipcap correlate --bake` adds to this table.

# Entries marked `published` were measured in the game by the Sylpheed-Reborn project, and are rounded to
# one unit. Rotations were not published. Their log held one draw for each address, so it lacks second
# instances (a nacelle, the turrets), and the bridge was culled.
- ship: e106
  reference: bdy_04
  source: "Published by the Sylpheed-Reborn project; translations only, rounded to one unit"
  parts:
    - {name: bdy_04, translation: [0, 0, 0], evidence: {validated: published}}
    - {name: bdy_01, translation: [-264, -150, 1165], evidence: {validated: published}}
    - {name: bdy_02, translation: [264, -150, 1165], evidence: {validated: published}}
    - {name: bdy_03, translation: [0, -35, 1076], evidence: {validated: published}}
    - {name: eng_01, translation: [131, -133, -132], evidence: {validated: published}}
    - {name: eng_02, translation: [0, -49, -140], evidence: {validated: published}}
    - {name: wep_02_01, translation: [0, 49, 1009], evidence: {validated: published}}
  missing: [brg_01]
