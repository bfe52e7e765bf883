slug: overshoot-the-bowl
title: Stepping over the minimum
topics: [convergence, trace]
difficulty: medium
parameters:
  a: [2, 2.5, 5]
  c: {from: 1, to: 9}
  gap: [-3, -2, -1, 1, 2, 3]
  w0: c + gap
  reach: [1.5, 1.8, 2.5, 3]
  eta: reach/(2*a)
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: gd, lr: eta}
prompt: This learning rate is large enough to carry the weight past the minimum.
parts:
  - {name: run, ask: trace, steps: 3, columns: [weights], points: 2}
  - {name: fate, ask: behaviour}
