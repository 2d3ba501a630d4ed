# No part of this ship has been published. `shipcap stage STAGE --ship e105 --write DIR` lists them from your disc.
ship: e105
title: Cruiser
stage: Stage_S02
parts: []
