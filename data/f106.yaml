# No part of this ship has been published. `shipcap stage STAGE --ship f106 --write DIR` lists them from your disc.
ship: f106
title: TCAF Destroyer
parts: []
