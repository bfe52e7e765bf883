slug: two-layer-chain-rule
title: Backpropagation through two layers
topics: [backpropagation, chain-rule, two-weights]
difficulty: hard
parameters:
  x: [2, 3]
  y: {from: 1, to: 9}
  p: [0.5, 1, 1.5, 2]
  q: [-2, -1.5, 1.5, 2, 3]
  eta: [0.01, 0.02]
define: {h: relu(w1*x)}
loss: 1/2*(w2*h - y)^2
weights: {w1: p, w2: q}
optimizer: {name: gd, lr: eta}
prompt: |
  A network has one hidden unit $h$ and predicts $w_2 h$, where $\operatorname{relu}(z) = \max(0, z)$.
  It sees $x = {{ x }}$, $y = {{ y }}$.
parts:
  - {name: loss, ask: loss}
  - {name: g, ask: slope, points: 2}
  - {name: next, ask: update, decimals: 3}
