# No part of this ship has been published. `shipcap stage STAGE --ship f105 --write DIR` lists them from your disc.
ship: f105
title: TCAF Cruiser
parts: []
