slug: momentum-two-updates
title: Building up momentum
topics: [momentum, trace]
difficulty: medium
parameters:
  a: [2, 3, 4]
  c: {from: 2, to: 9}
  gap: [-6, -5, -4, -3, 3, 4, 5, 6]
  w0: c + gap
  alpha: [0.02, 0.05]
  beta: [0.5, 0.8, 0.9]
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: momentum, lr: alpha, beta: beta}
notation: {lr: alpha}
prompt: With momentum, each step keeps part of the one before.
parts:
  - {name: run, ask: trace, steps: 2, columns: [weights, gradient, state]}
