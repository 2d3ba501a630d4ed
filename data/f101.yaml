# No part of this ship has been published. `shipcap stage STAGE --ship f101 --write DIR` lists them from your disc.
ship: f101
title: ACROPOLIS
parts: []
