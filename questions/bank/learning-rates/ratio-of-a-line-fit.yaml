slug: ratio-of-a-line-fit
title: How fast a line fit closes in
topics: [convergence, line-fit]
difficulty: medium
parameters:
  x3: {from: 3, to: 5}
  x4: {from: 6, to: 8}
  m: {from: 2, to: 6}
  d: [-2, -1, 1, 2]
  alpha: [0.005, 0.01, 0.02, 0.04, 0.05, 0.08, 0.1]
data: {x: [1, 2, x3, x4], y: [m + d, 2*m, x3*m - d, x4*m]}
loss: mean((w*x - y)^2)
weights: {w: 0}
optimizer: {name: gd, lr: alpha}
notation: {lr: alpha}
prompt: On a quadratic loss, every update multiplies the error $w - w^*$ by the same ratio $r$.
parts:
  - {name: r, ask: ratio}
  - {name: fate, ask: behaviour}
