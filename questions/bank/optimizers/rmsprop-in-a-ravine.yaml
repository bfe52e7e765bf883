slug: rmsprop-in-a-ravine
title: RMSProp evens out a ravine
topics: [adaptive, ravine]
difficulty: hard
parameters:
  k: [5, 10, 20]
  p: {from: 2, to: 8}
  q: [-3, -2, 1, 2, 3]
  eta: [0.05, 0.1]
  beta: [0.8, 0.9]
loss: w1^2 + k*w2^2
weights: {w1: p, w2: q}
optimizer: {name: rmsprop, lr: eta, beta: beta}
prompt: One direction is far steeper than the other. Compare the two gradients, and then the two steps.
parts:
  - {name: g, ask: slope}
  - {name: next, ask: update, decimals: 3}
