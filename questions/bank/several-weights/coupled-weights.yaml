slug: coupled-weights
title: Weights that depend on each other
topics: [two-weights, trace]
difficulty: medium
parameters:
  a: [2, 3]
  b: [2, 3, 4]
  c: [-2, -1, 1, 2]
  p: {from: 2, to: 6}
  q: [-4, -3, -2, 2, 3, 4]
loss: a*w1^2 + b*w2^2 + c*w1*w2
weights: {w1: p, w2: q}
optimizer: {name: gd, lr: 0.1}
prompt: Because of the last term, each partial derivative involves both weights.
parts:
  - {name: run, ask: trace, steps: 2, columns: [weights, gradient]}
