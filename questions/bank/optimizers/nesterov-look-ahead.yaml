slug: nesterov-look-ahead
title: Looking ahead with Nesterov
topics: [momentum]
difficulty: hard
parameters:
  a: [1, 2, 3]
  c: {from: 1, to: 8}
  gap: [-6, -5, -4, 4, 5, 6]
  w0: c + gap
  eta: [0.05, 0.1]
  beta: [0.5, 0.8, 0.9]
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: nesterov, lr: eta, beta: beta}
prompt: Nesterov's method measures the gradient where the momentum is about to take the weight.
parts:
  - {name: run, ask: trace, steps: 2, columns: [weights, state]}
