slug: three-weights
title: One update of three weights
topics: [two-weights, update-rule]
difficulty: medium
parameters:
  x1: {from: 2, to: 4}
  x2: [-3, -2, 2, 3, 5]
  y: {from: 1, to: 12}
  p: [0.5, 1, 2]
  q: [-1, 0.5, 1]
  eta: [0.05, 0.1]
loss: 1/2*(w1*x1 + w2*x2 + b - y)^2
weights: {w1: p, w2: q, b: 1}
optimizer: {name: gd, lr: eta}
prompt: A linear neuron has inputs $x_1 = {{ x1 }}$ and $x_2 = {{ x2 }}$, and target $y = {{ y }}$.
parts:
  - {name: next, ask: update, decimals: 3}
