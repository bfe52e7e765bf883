slug: decaying-rate
title: A rate that shrinks
topics: [learning-rate, trace]
difficulty: medium
parameters:
  a: [1, 2]
  c: {from: 1, to: 9}
  gap: [-8, -6, -5, -4, 4, 5, 6, 8]
  w0: c + gap
  eta0: [0.12, 0.15, 0.18]
loss: a*(w - c)^2
weights: {w: w0}
optimizer: {name: gd, lr: eta0/(1 + t)}
prompt: Long steps first and short steps later. The first update has $t = 0$.
parts:
  - {name: run, ask: trace, steps: 3, columns: [weights, gradient]}
