slug: one-epoch-of-sgd
title: One epoch of stochastic descent
topics: [stochastic, trace]
difficulty: medium
parameters:
  y1: {from: 5, to: 10}
  y2: {from: 9, to: 15}
  y3: {from: 3, to: 7}
  w0: [0.5, 1, 1.5]
  eta: [0.05, 0.1]
data: {x: [2, 3, 1], y: [y1, y2, y3]}
loss: 1/2*mean((w*x - y)^2)
weights: {w: w0}
optimizer: {name: gd, lr: eta, batches: [[1], [2], [3]]}
prompt: Each update sees one row, in order.
parts:
  - {name: run, ask: trace, steps: 3, columns: [weights, gradient]}
