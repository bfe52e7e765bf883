slug: largest-and-best-rate
title: The largest rate, and the best
topics: [learning-rate, convergence]
difficulty: medium
parameters:
  a: {from: 1.5, to: 12, step: 0.5}
  c: {from: 1, to: 9}
  k: {from: 1, to: 5}
  w0: c + 2
loss: a*(w - c)^2 + k
weights: {w: w0}
optimizer: {name: gd}
prompt: The steeper the bowl, the smaller the learning rate has to be.
parts:
  - {name: bound, ask: max_rate}
  - {name: best, ask: best_rate}
